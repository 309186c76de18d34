// One data channel: an exact ray through each pixel's centre. The variant names it, or else args.x does.
#include "channels.glsl"

THREAD_PER_PIXEL;
OUTPUT(0, values);

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (outside(pixel, ivec2(view.width, view.height)))
		return;
	vec3 aim = aim_at(pixel + 0.5);
	int channel = VARIANT >> FIRST_OWN_BIT != 0 ? VARIANT >> FIRST_OWN_BIT : args.x;
	imageStore(values, pixel, vec4(channel_value(channel, aim, trace(aim))));
}
