// The pixel probe: reads every camera channel at one point of the picture, and picks the sphere there.
#define ARGS ChannelArgs
#include "data_channels.glsl"

THREADS(16); // a software driver miscompiles a work group that is narrower than its SIMD vectors
BUFFER(RESULT_BUFFER, writeonly, int sphere; uint values[CHANNEL_COUNT]); // a Pick, of scene_world.h

#define STORE_CHANNEL(constant, name, ...) values[CHANNEL_##constant] = in_image ? channel_##name(ray) : NAN_BITS;

void main()
{
	vec2 point = vec2(args.x, args.y);
	bool in_image = is_in_image(point);
	RaySample ray = sample_ray(point);
	if (gl_LocalInvocationID.x == 0) {
		sphere = in_image ? ray.hit.sphere_hit.sphere : -1;
		CAMERA_CHANNELS(STORE_CHANNEL)
	}
}
