// Scales the picture bilinearly into a rectangle of the screen, and clears the rest. The overlay is drawn on top.
#define ARGS ViewportArgs
#include "ui_shape.h"

#include "base.glsl"

THREAD_PER_PIXEL;
TEXTURE(SOURCE_TEXTURE, picture);
OUTPUT(RESULT_IMAGE, screen);

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (out_of_bounds(pixel, imageSize(screen)))
		return;
	vec2 uv = (pixel - ivec2(args.x, args.y) + 0.5) / vec2(args.width, args.height);
	vec3 color = uv == clamp(uv, 0., 1.) ? textureLod(picture, uv, 0).rgb : vec3(0);
	imageStore(screen, pixel, vec4(color, 1));
}
