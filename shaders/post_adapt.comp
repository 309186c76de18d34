// Reduces the meter's zones to one level, in stops, and moves the adapted level toward it. A zone counts by its
// light, so a black sky is ignored; but only up to a few times the mean, so a small sun is too.
#define ARGS AdaptArgs
#include "post.glsl"

THREADS(METER_WIDTH);
BUFFER(ADAPTED_BUFFER, restrict, float adapted);
shared vec2 sums[METER_WIDTH];

const float MOST_WEIGHT = 3;

vec2 sum_over_group(vec2 own)
{
	uint thread = gl_LocalInvocationID.x;
	barrier();
	sums[thread] = own;
	for (uint gap = METER_WIDTH / 2; gap > 0; gap /= 2) {
		barrier();
		if (thread < gap)
			sums[thread] += sums[thread + gap];
	}
	barrier();
	return sums[0];
}

float zone(int y)
{
	return max(texelFetch(source, ivec2(gl_LocalInvocationID.x, y), 0).r, 1e-12);
}

void main()
{
	vec2 light = vec2(0), stops = vec2(0);
	for (int y = 0; y < METER_HEIGHT; y++)
		light += vec2(zone(y), 1);
	light = sum_over_group(light);
	for (int y = 0; y < METER_HEIGHT; y++)
		stops += min(zone(y) * light.y / light.x, MOST_WEIGHT) * vec2(log2(zone(y)), 1);
	stops = sum_over_group(stops);

	if (gl_LocalInvocationID.x == 0) {
		float level = stops.x / stops.y, share = level > adapted ? look.adapt_up : look.adapt_down;
		adapted = share == 1 || args.is_first != 0 ? level : mix(adapted, level, share);
	}
}
