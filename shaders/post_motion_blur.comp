// Smears each pixel along the path that its image takes, which the lens bends. Then nearer things sweep over it,
// along the fastest motion nearby, after McGuire et al. (2012).
#define ARGS TileArgs
#include "post.glsl"

THREAD_PER_PIXEL;
TEXTURE(FASTEST_TEXTURE, fastest);
OUTPUT(RESULT_IMAGE, blurred);

const int MAX_TAP_PAIRS = 6, MAX_PATH_TAPS = 40;
const float NEARER = 1.1; // by this much, it is another surface

// In pixels, while the shutter is half way open.
vec2 travel_of(vec2 velocity)
{
	return 0.5 * settings.shutter / 3.6 * look.percent * velocity;
}

float reach_of(vec2 velocity)
{
	return min(length(travel_of(velocity)), args.width);
}

bool is_nearer(float one, float other)
{
	return one > NEARER * other;
}

// What is hidden behind a nearer thing is left out. Over a farther one, the path goes straight on.
vec3 along_path(ivec2 pixel, vec3 own, float jitter)
{
	float reach = length(travel_of(own.xy)), longest = LONGEST_SMEAR * look.percent;
	float taps = reach < 0.25 ? 0. : min(ceil(reach) + 1, MAX_PATH_TAPS);
	vec4 sum = 1e-6 * vec4(fetch(source, pixel).rgb, 1);
	vec2 point = vec2(0), velocity = vec2(0);
	for (float tap = 0; tap < 2 * taps; tap++) {
		bool starts = tap == 0 || tap == taps;
		point = starts ? pixel + 0.5 : point, velocity = starts ? own.xy : velocity;
		vec2 stride = travel_of(velocity);
		stride *= min(longest / (length(stride) + TINY), 1.) / taps * (tap < taps ? 1. : -1.);
		point += stride * (!starts ? 1. : tap == 0 ? jitter : 1 - jitter);
		vec3 there = fetch(motion, ivec2(floor(point))).xyz;
		sum += is_nearer(there.z, own.z) ? vec4(0) : vec4(blend(source, point).rgb, 1);
		velocity = is_nearer(there.z, own.z) || is_nearer(own.z, there.z) ? velocity : there.xy;
	}
	return sum.rgb / sum.a;
}

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (outside(pixel, imageSize(blurred)))
		return;
	float jitter = fract(dot(pixel, vec2(0.7548777, 0.5698403)));
	vec3 own = fetch(motion, pixel).xyz, own_color = along_path(pixel, own, jitter), change = vec3(0);
	vec2 velocity = fetch(fastest, pixel / args.width).xy;
	float reach = reach_of(velocity), pairs = reach < 0.5 ? 0. : min(ceil(reach), MAX_TAP_PAIRS);
	for (float tap = -pairs; tap < pairs; tap++) {
		float away = reach * (tap + jitter) / pairs;
		ivec2 there = pixel + ivec2(floor(away * normalize(velocity) + 0.5));
		vec3 other = fetch(motion, there).xyz;
		float sweep = min(abs(dot(travel_of(other.xy), normalize(velocity))), reach);
		float share = saturate(sweep - abs(away) + 0.5) * min(reach / max(sweep, 0.5), 2.);
		change += is_nearer(other.z, own.z) ? share * (fetch(source, there).rgb - own_color) / (2 * pairs) : vec3(0);
	}
	imageStore(blurred, pixel,
	           vec4(max(own_color + change, 0.), mix(fetch(source, pixel).a, 1., saturate(reach_of(own.xy)))));
}
