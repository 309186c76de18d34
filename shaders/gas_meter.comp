// Meters the gas for its false colour: the intensity-weighted mean intensity of the flow and the RIAF, seen from afar
// at a few inclinations. It depends on neither the camera nor the clock, so a film's exposure cannot flicker.
#define ARGS GasArgs
#include "gas_transfer.glsl"

const int RINGS = 64, SPOKES = 8;

THREADS(RINGS);
BUFFER(GAS_LEVEL_BUFFER, writeonly, float log2_levels[METERED_VIEWS]);

// Integrals over the image, relative to its brightest ray so that the square cannot overflow.
struct Moments {
	float peak;                  // the greatest intensity I
	float intensity, intensity2; // the integrals of I / peak and of its square
};

shared Moments ring_moments[RINGS];

Moments add_moments(Moments a, Moments b)
{
	float peak = max(max(a.peak, b.peak), 2e-38), scale_a = a.peak / peak, scale_b = b.peak / peak;
	return Moments(peak, a.intensity * scale_a + b.intensity * scale_b,
	               a.intensity2 * scale_a * scale_a + b.intensity2 * scale_b * scale_b);
}

void main()
{
	const float OUTER_OVER_CORE = 30.;   // the rings are evenly spaced within the core, and logarithmically beyond it
	const float GOLDEN_FRACTION = 0.618; // staggers the spokes from ring to ring
	int ring = int(gl_LocalInvocationID.x);
	float radius = max(HAS(WITH_FLOW) ? 6 * gas.flow_radius : 0., HAS(WITH_RIAF) ? RIAF_OUTER_RADIUS : 0.);
	radius += HAS(WITH_HOLE) ? 6. : 0.; // in M, with a margin for lensing
	float core = radius / OUTER_OVER_CORE, ring_step = asinh(OUTER_OVER_CORE) / RINGS, range = 20 * radius;
	float impact = core * sinh((ring + 0.5) * ring_step);
	float area = 2 * PI / SPOKES * impact * length(vec2(impact, core)) * ring_step;
	float cos_inclination = 1 - METER_STEP * gl_WorkGroupID.x;
	Observer observer = observer_at(range / 2 * vec3(sqrt(1 - cos_inclination * cos_inclination), 0, cos_inclination));
	Moments sum = Moments(0., 0., 0.);
	for (int spoke = 0; spoke < SPOKES; spoke++) {
		vec3 local_dir =
		    normalize(vec3(impact * cos_sin(2 * PI * (spoke + fract(GOLDEN_FRACTION * ring)) / SPOKES), range));
		sum = add_moments(sum, Moments(integrate_gas(observer, local_dir, HUGE, 1.).stokes.x, area, area));
	}
	ring_moments[ring] = sum;
	barrier();
	if (ring > 0)
		return;
	for (int other = 1; other < RINGS; other++)
		sum = add_moments(sum, ring_moments[other]);
	// The telescope's beam spreads the same light over its own area as well.
	float lit_area = sum.intensity * sum.intensity / max(sum.intensity2, TINY) + args.beam_area;
	log2_levels[gl_WorkGroupID.x] =
	    gas.log2_scale + safe_log2(sum.peak) + safe_log2(sum.intensity / max(lit_area, TINY));
}
