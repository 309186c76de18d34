// Rays for the line profile, at the corners of each patch's cells. The unit square is laid on the camera's sky as
// angle round the hole and rings out from it, so that it covers the disk whatever the camera's aim.
#define ARGS ProfileArgs
#include "disk.glsl"
#include "ray_trace.glsl"

THREADS(PROFILE_THREADS);
BUFFER(PATCHES_BUFFER, readonly, vec2 patches[]);
BUFFER(RESULT_BUFFER, writeonly, ProfileRay rays[]);

// A GPU's sine has a fixed error, not a relative one.
float sine_of(float angle)
{
	return angle < 0.1 ? angle * (1 - angle * angle / 6 * (1 - angle * angle / 20)) : sin(angle);
}

void main()
{
	int index = int(gl_GlobalInvocationID.x), within = index % PATCH_RAYS;
	if (index >= args.count)
		return;
	vec2 point = patches[index / PATCH_RAYS] + args.cell * vec2(within % (PATCH_CELLS + 1), within / (PATCH_CELLS + 1));
	float ring = point.y * asinh(args.widest / args.finest), angle = args.finest * sinh(ring);
	float around = 2 * PI * (point.x - 0.5), sine = sine_of(angle);
	End end = trace(vec3(sine * cos(around), sine * sin(around), cos(angle)));
	float g = end.hit == HIT_DISK ? disk_redshift(end.u, end.photon) : 0.;
	rays[index] = ProfileRay(g, 0.5 / end.u, abs(sine) * cosh(ring), signature_of(end));
}
