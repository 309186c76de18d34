// Motion blur from the velocity buffer. The lens bends an image's path, so each pixel is averaged along its streamline:
// a line integral convolution (Cabral and Leedom 1993). OWN_VARIANT is one of three passes:
//   MOTION_TILE_MAX     finds each tile's fastest velocity: the tile max and neighbour max of McGuire et al. (2012)
//   MOTION_PREFILTER    blurs over the gap between two taps of the next pass, so that a star's trail is unbroken
//   MOTION_RECONSTRUCT  blurs over the whole exposure, and lets nearer surfaces sweep over the pixel
#define ARGS TileArgs
#include "post.glsl"

THREAD_PER_PIXEL;
TEXTURE(NEIGHBOR_MAX_TEXTURE, neighbor_max);
OUTPUT(RESULT_IMAGE, result);

const int MAX_PATH_TAPS = 12, MAX_SWEEP_TAPS = 6; // on each side of the pixel
const float DEPTH_RATIO = 1.1;                    // depths that differ by more belong to different surfaces

vec2 tile_max(ivec2 tile)
{
	vec2 fastest = vec2(0);
	for (int y = -args.margin; y < args.height + args.margin; y++)
		for (int x = -args.margin; x < args.width + args.margin; x++) {
			vec2 velocity = fetch(source, tile * ivec2(args.width, args.height) + ivec2(x, y)).xy;
			fastest = dot(velocity, velocity) > dot(fastest, fastest) ? velocity : fastest;
		}
	return fastest;
}

// Returns how far an image moves in half the exposure, in pixels.
vec2 half_travel(vec2 velocity)
{
	vec2 pixels = 0.5 * settings.shutter / 360 * post.full_height * velocity; // the shutter angle is in degrees
	return pixels * min(MAX_BLUR_LENGTH * post.percent / (length(pixels) + TINY), 1.);
}

bool is_nearer(float inverse_depth, float other)
{
	return inverse_depth > DEPTH_RATIO * other;
}

// Averages the source along the pixel's streamline, over this fraction of the exposure. Taps that a nearer surface
// hides are left out. Over any other surface than the pixel's own, the path goes straight on.
vec3 blur_along_streamline(ivec2 pixel, float fraction, float max_taps)
{
	vec3 own = fetch(motion, pixel).xyz;
	vec2 own_travel = fraction * half_travel(own.xy);
	float taps = length(own_travel) < 0.25 ? 0. : min(ceil(length(own_travel)), max_taps);
	vec4 sum = 1e-6 * vec4(fetch(source, pixel).rgb, 1);
	for (int side = -1; side <= 1; side += 2) {
		vec2 stride = side * own_travel / max(taps, 1.);
		vec2 point = pixel + 0.5 + 0.5 * stride;
		for (float tap = 0; tap < taps; tap++) {
			vec3 there = fetch(motion, ivec2(floor(point))).xyz;
			if (!is_nearer(there.z, own.z))
				sum += vec4(bilinear(source, point).rgb, 1);
			vec2 previous = stride;
			if (!is_nearer(there.z, own.z) && !is_nearer(own.z, there.z))
				stride = fraction * half_travel(there.xy) / taps;
			stride = dot(stride, previous) < 0 ? -stride : stride; // the velocity reverses across a critical curve
			point += stride + (tap == 0 ? 1. : 0.5) * (stride - previous); // the two-step Adams-Bashforth method
			SOFTWARE_BREAK_IF(tap + 1 >= taps);
		}
	}
	return sum.rgb / sum.a;
}

// Blends in the nearer surfaces that pass over the pixel. They are looked for along the fastest velocity nearby.
// args.width is the side of a tile of neighbor_max, in pixels.
vec3 add_foreground(vec3 background, ivec2 pixel)
{
	vec2 fastest = half_travel(fetch(neighbor_max, pixel / args.width).xy);
	vec2 direction = fastest / (length(fastest) + TINY);
	float radius = min(length(fastest), args.width), inverse_depth = fetch(motion, pixel).z;
	float taps = radius < 0.5 ? 0. : min(ceil(radius), MAX_SWEEP_TAPS);
	float jitter = fract(dot(pixel + ivec2(0, post.top), vec2(0.7548777, 0.5698403))); // the R2 sequence
	vec3 color = background;
	for (float tap = -taps; tap < taps; tap++) {
		float offset = radius * (tap + jitter) / taps;
		ivec2 other = pixel + ivec2(floor(offset * direction + 0.5));
		vec3 there = fetch(motion, other).xyz;
		float reach = min(abs(dot(half_travel(there.xy), direction)), radius);
		float coverage = saturate(reach - abs(offset) + 0.5) * min(radius / max(reach, 0.5), 2.) / (2 * taps);
		if (is_nearer(there.z, inverse_depth))
			color += coverage * (fetch(source, other).rgb - background);
	}
	return max(color, 0.);
}

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (out_of_bounds(pixel, imageSize(result)))
		return;
	if (OWN_VARIANT == MOTION_TILE_MAX) {
		imageStore(result, pixel, vec4(tile_max(pixel), 0, 0));
		return;
	}
	bool is_prefilter = OWN_VARIANT == MOTION_PREFILTER;
	vec3 color = is_prefilter ? blur_along_streamline(pixel, 0.5 / MAX_PATH_TAPS, HUGE)
	                          : add_foreground(blur_along_streamline(pixel, 1., MAX_PATH_TAPS), pixel);
	// Blur smooths an edge, so its Karis weight fades out.
	float blur = saturate(length(half_travel(fetch(motion, pixel).xy)));
	imageStore(result, pixel, vec4(color, mix(fetch(source, pixel).a, 1., is_prefilter ? 0. : blur)));
}
