// The camera's data channels, from one exact ray through each pixel's centre. Each requested channel gets a layer.
// OWN_VARIANT may fix the set of channels, so that the code for the others is compiled out.
#define ARGS ChannelArgs
#include "data_channels.glsl"

THREAD_PER_PIXEL;
BITS_OUTPUT(RESULT_IMAGE, values);

#define STORE_CHANNEL(constant, name, ...)                                                                             \
	if ((channels & 1 << CHANNEL_##constant) != 0)                                                                     \
		imageStore(values, ivec3(pixel, layer++), uvec4(is_in_image(pixel + 0.5) ? channel_##name(ray) : NAN_BITS));

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (out_of_bounds(pixel, ivec2(view.width, view.height)))
		return;
	RaySample ray = sample_ray(pixel + 0.5);
	int channels = OWN_VARIANT != 0 ? OWN_VARIANT : args.channels, layer = 0;
	CAMERA_CHANNELS(STORE_CHANNEL)
}
