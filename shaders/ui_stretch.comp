// The picture at the screen's size, over black, for the overlay to be drawn on.
#include "base.glsl"

THREAD_PER_PIXEL;
TEXTURE(SOURCE_TEXTURE, picture);
OUTPUT(RESULT_IMAGE, screen);

void main()
{
	ivec2 pixel = THIS_PIXEL, size = imageSize(screen);
	if (!outside(pixel, size))
		imageStore(screen, pixel, vec4(textureLod(picture, (pixel + 0.5) / size, 0).rgb, 1));
}
