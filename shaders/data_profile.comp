// Rays for the line profile.
#define ARGS PatchArgs
#include "data_patch.glsl"
#include "disk.glsl"
#include "ray_trace.glsl"

BUFFER(RESULT_BUFFER, writeonly, ProfileRay rays[]);

void main()
{
	int index = int(gl_GlobalInvocationID.x);
	if (index >= args.count)
		return;
	vec4 aim = patch_ray(index);
	End end = trace(aim.xyz);
	float g = end.hit == HIT_DISK ? disk_redshift(end.u, end.photon) : 0.;
	rays[index] = ProfileRay(g, 0.5 / end.u, aim.w, signature_of(end));
}
