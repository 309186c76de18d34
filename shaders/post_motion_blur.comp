// Smears each pixel along the fastest motion near it, after McGuire et al. (2012).
#define ARGS TileArgs
#include "post.glsl"

THREAD_PER_PIXEL;
TEXTURE(FASTEST_TEXTURE, fastest);
OUTPUT(RESULT_IMAGE, blurred);

const int MAX_TAP_PAIRS = 6;

// How far the smear reaches either way, in pixels.
float reach_of(vec2 velocity)
{
	return min(0.5 * settings.shutter / 3.6 * look.percent * length(velocity), args.width);
}

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (outside(pixel, imageSize(blurred)))
		return;
	vec3 own_color = fetch(source, pixel).rgb, own = fetch(motion, pixel).xyz, change = vec3(0);
	vec2 velocity = fetch(fastest, pixel / args.width).xy;
	float reach = reach_of(velocity), pairs = reach < 0.5 ? 0. : min(ceil(reach), MAX_TAP_PAIRS);
	float jitter = fract(dot(pixel, vec2(0.7548777, 0.5698403)));
	for (float tap = -pairs; tap < pairs; tap++) {
		float away = reach * (tap + jitter) / pairs;
		ivec2 there = pixel + ivec2(floor(away * normalize(velocity) + 0.5));
		vec3 other = fetch(motion, there).xyz;
		// The nearer of the two decides: it sweeps over this pixel, or moves off it and shows what is behind.
		float sweep = reach_of(other.z > own.z ? other.xy : own.xy);
		float share = saturate(sweep - abs(away) + 1) * min(reach / max(sweep, 0.5), 2.);
		change += share * (fetch(source, there).rgb - own_color) / (2 * pairs);
	}
	imageStore(blurred, pixel,
	           vec4(max(own_color + change, 0.), mix(fetch(source, pixel).a, 1., saturate(reach_of(own.xy)))));
}
