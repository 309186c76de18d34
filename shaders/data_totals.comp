// Rays for the whole source's flux. A moving camera sees each solid angle smaller by the square of its Doppler factor.
#define ARGS PatchArgs
#include "data_patch.glsl"
#include "gas_intensity.glsl"

BUFFER(RESULT_BUFFER, writeonly, TotalRay rays[]);

void main()
{
	int index = int(gl_GlobalInvocationID.x);
	if (index >= args.count)
		return;
	vec4 aim = patch_ray(index);
	HitRecord end = trace_camera_ray(aim.xyz);
	float stops = gas.jansky_stops + stops_of(aim.w / square(doppler(aim.xyz)));
	vec2 place = view.camera.distance * aim.xy / doppler(aim.xyz);
	rays[index] = TotalRay(intensity_of(end, glow_at_camera(aim.xyz, end.path_time), stops), place.x, place.y);
}
