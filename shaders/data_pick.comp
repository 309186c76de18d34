// Every channel at one point, and the sphere there.
#define ARGS ChannelArgs
#include "data_channels.glsl"

THREADS(16); // a software driver goes astray in a group narrower than its vectors
BUFFER(RESULT_BUFFER, writeonly, Pick pick);

#define STORE(constant, name, ...)                                                                                     \
	pick.values[CHANNEL_##constant] = only_if(is_in_image(vec2(args.x, args.y)), channel_##name(ray));

void main()
{
	Reading ray = read_at(vec2(args.x, args.y));
	if (gl_LocalInvocationID.x == 0) {
		pick.sphere = is_in_image(vec2(args.x, args.y)) ? ray.end.sphere_hit.sphere : -1;
		DATA_CHANNELS(STORE)
	}
}
