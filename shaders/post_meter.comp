// The mean luminance of each of the light meter's zones.
#include "post.glsl"

THREAD_PER_PIXEL;
OUTPUT(RESULT_IMAGE, zones);

void main()
{
	const int TAPS = 6;
	ivec2 zone = THIS_PIXEL;
	float sum = 0;
	for (int y = 0; y < TAPS; y++)
		for (int x = 0; x < TAPS; x++)
			sum += luminance(textureLod(source, (zone + (vec2(x, y) + 0.5) / TAPS) / imageSize(zones), 0).rgb);
	imageStore(zones, zone, vec4(sum / (TAPS * TAPS)));
}
