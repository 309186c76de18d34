// Halves the picture under the weights 1 3 3 1, or quarters it under 1 3 4 4 3 1, as its own variant says. Every pixel
// gives them the same total wherever it falls: no energy is lost, and a moving star does not flicker.
#include "post.glsl"

THREAD_PER_PIXEL;
OUTPUT(RESULT_IMAGE, shrunk);

vec4 blend_nine(vec2 point)
{
	vec4 sum = vec4(0);
	for (int y = -1; y <= 1; y++)
		for (int x = -1; x <= 1; x++)
			sum += (2 - abs(x)) * (2 - abs(y)) / 16. * blend(source, point + 1.75 * vec2(x, y));
	return sum;
}

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (outside(pixel, imageSize(shrunk)))
		return;
	vec2 point = scaled_into(source, pixel + 0.5, imageSize(shrunk).x, float(OWN_VARIANT));
	imageStore(shrunk, pixel, OWN_VARIANT == 2 ? blend_four(source, point, 0.75) : blend_nine(point));
}
