// The intensity that false colour shows as bright: the flow's mean, weighted by its own light, as seen from afar at a
// few inclinations. These do not depend on the camera or the clock, so a film's exposure cannot flicker.
#define ARGS GasArgs
#include "gas_transfer.glsl"

const int RINGS = 64, SPOKES = 8;

THREADS(RINGS);
BUFFER(GAS_LEVEL_BUFFER, writeonly, float level_stops[METERED_VIEWS]);
shared vec3 sums[RINGS]; // the brightest, and the integrals of the intensity and its square, over that

vec3 joined(vec3 one, vec3 other)
{
	float brightest = max(max(one.x, other.x), 2e-38), first = one.x / brightest, second = other.x / brightest;
	return vec3(brightest, one.y * first + other.y * second, one.z * first * first + other.z * second * second);
}

void main()
{
	int ring = int(gl_LocalInvocationID.x);
	float widest = 6 * gas.flow_radius + (HAS(WITH_HOLE) ? 6. : 0.), rings = asinh(30.) / RINGS, far = 20 * widest;
	float miss = widest / 30 * sinh((ring + 0.5) * rings),
	      area = 2 * PI / SPOKES * miss * length(vec2(miss, widest / 30)) * rings;
	float cosine = 1 - METER_STEP * gl_WorkGroupID.x;
	Observer eye = observer_at(far / 2 * vec3(sqrt(1 - cosine * cosine), 0, cosine));
	vec3 sum = vec3(0);
	for (int spoke = 0; spoke < SPOKES; spoke++) {
		float around = 2 * PI * (spoke + fract(0.618 * ring)) / SPOKES;
		vec3 aim = normalize(vec3(miss * cos(around), miss * sin(around), far));
		sum = joined(sum, vec3(glow_along(eye, aim, HUGE, 1.).flow, area, area));
	}
	sums[ring] = sum;
	barrier();
	if (ring > 0)
		return;
	for (int other = 1; other < RINGS; other++)
		sum = joined(sum, sums[other]);
	// A beam spreads the same light over its own area as well.
	float spread = sum.y * sum.y / max(sum.z, TINY) + args.beam_area;
	level_stops[gl_WorkGroupID.x] = gas.flow_stops + stops_of(sum.x) + stops_of(sum.y / max(spread, TINY));
}
