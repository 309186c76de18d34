// One exact ray through each pixel's centre, and a layer for each channel that is wanted of it.
#define ARGS ChannelArgs
#include "data_channels.glsl"

THREAD_PER_PIXEL;
LAYERED_OUTPUT(RESULT_IMAGE, values);

#define STORE(constant, name, ...)                                                                                     \
	if ((wanted & 1 << CHANNEL_##constant) != 0)                                                                       \
		imageStore(values, ivec3(pixel, layer++), vec4(only_if(is_in_image(pixel + 0.5), channel_##name(ray))));

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (outside(pixel, ivec2(view.width, view.height)))
		return;
	Reading ray = read_at(pixel + 0.5);
	int wanted = OWN_VARIANT != 0 ? OWN_VARIANT : args.channels, layer = 0;
	DATA_CHANNELS(STORE)
}
