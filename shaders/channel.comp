// One data channel, named by the variant: an exact ray through each pixel's centre.
#include "channels.glsl"

THREAD_PER_PIXEL;
OUTPUT(0, values);

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (outside(pixel, ivec2(view.width, view.height)))
		return;
	vec3 aim = aim_at(pixel + 0.5);
	imageStore(values, pixel, vec4(channel_value(VARIANT >> FIRST_OWN_BIT, aim, trace(aim))));
}
