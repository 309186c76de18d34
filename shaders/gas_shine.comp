// One ray through the gas for each pixel.
#include "gas_shine.glsl"

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (!outside(pixel, ivec2(view.width, view.height)))
		imageStore(shine, ivec3(pixel, 0), shine_at(pixel + 0.5));
}
