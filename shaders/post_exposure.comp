// Auto-exposure. OWN_VARIANT is one of two passes:
//   EXPOSURE_METER  finds the mean luminance in each zone of a grid over the picture; a thread for each zone
//   EXPOSURE_ADAPT  reduces the zones to a log-average, and moves the adapted luminance toward it; one workgroup
#define ARGS AdaptArgs
#include "post.glsl"

THREAD_PER_PIXEL;
OUTPUT(RESULT_IMAGE, zones);
BUFFER(ADAPTED_BUFFER, restrict, float adapted_log2);

void meter_zone(ivec2 zone)
{
	const int TAPS = 6; // along each side
	float sum = 0;
	for (int y = 0; y < TAPS; y++)
		for (int x = 0; x < TAPS; x++) {
			vec2 uv = (zone + (vec2(x, y) + 0.5) / TAPS) / vec2(METER_WIDTH, METER_HEIGHT);
			sum += luminance(textureLod(source, uv, 0).rgb);
		}
	imageStore(zones, zone, vec4(sum / (TAPS * TAPS)));
}

const int ZONE_COUNT = METER_WIDTH * METER_HEIGHT;
const int GROUP_THREADS = GROUP_WIDTH * GROUP_HEIGHT;
shared vec2 partial_sums[GROUP_THREADS];

vec2 workgroup_sum(vec2 value, int thread)
{
	barrier();
	partial_sums[thread] = value;
	for (int stride = GROUP_THREADS / 2; stride > 0; stride /= 2) {
		barrier();
		if (thread < stride)
			partial_sums[thread] += partial_sums[thread + stride];
	}
	barrier();
	return partial_sums[0];
}

// In EXPOSURE_ADAPT, the source is the grid of zones.
float zone_luminance(int zone)
{
	return max(texelFetch(source, ivec2(zone % METER_WIDTH, zone / METER_WIDTH), 0).r, 1e-12);
}

// A zone is weighted by its luminance, which ignores a black sky. A cap on the weight ignores a small sun.
void adapt(int thread)
{
	const float MAX_WEIGHT = 3; // where a zone of the mean luminance has 1
	float total = 0;
	for (int zone = thread; zone < ZONE_COUNT; zone += GROUP_THREADS)
		total += zone_luminance(zone);
	float mean = workgroup_sum(vec2(total, 0), thread).x / ZONE_COUNT;

	vec2 sum = vec2(0); // of the weighted logarithms, and of the weights
	for (int zone = thread; zone < ZONE_COUNT; zone += GROUP_THREADS)
		sum += min(zone_luminance(zone) / mean, MAX_WEIGHT) * vec2(log2(zone_luminance(zone)), 1);
	sum = workgroup_sum(sum, thread);

	if (thread == 0) {
		float target = sum.x / sum.y;
		float fraction = target > adapted_log2 ? post.adapt_up : post.adapt_down;
		adapted_log2 = fraction == 1 || args.is_first_frame != 0 ? target : mix(adapted_log2, target, fraction);
	}
}

void main()
{
	if (OWN_VARIANT == EXPOSURE_METER)
		meter_zone(THIS_PIXEL);
	else
		adapt(int(gl_LocalInvocationIndex));
}
