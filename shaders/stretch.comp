// The picture at the screen's size, over black, for the overlay to be drawn on.
#include "common.glsl"

THREAD_PER_PIXEL;
TEXTURE(0, picture);
OUTPUT(0, screen);

void main()
{
	ivec2 pixel = THIS_PIXEL, size = imageSize(screen);
	if (!outside(pixel, size))
		imageStore(screen, pixel, vec4(textureLod(picture, (pixel + 0.5) / size, 0).rgb, 1));
}
