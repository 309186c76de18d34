// Lays the gas's false colour over the picture, which it dims.
#define ARGS GasArgs
#include "scene_camera.glsl"

THREAD_PER_PIXEL;
TEXTURE(SOURCE_TEXTURE, behind);
LAYERED_TEXTURE(GAS_TEXTURE, shine);
OUTPUT(RESULT_IMAGE, picture);

// Red, then orange at 1, then white: each primary rises as a higher power, until all rise as a root.
vec3 ember(float intensity)
{
	const float KNEE = 3.;
	float pressed = max(intensity / (1 + intensity / KNEE), 1e-9);
	return vec3(0.62, 0.15, 0.028) * pow(vec3(pressed), vec3(1.35, 2.3, 3.4)) * sqrt(1 + intensity / KNEE);
}

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (outside(pixel, imageSize(picture)))
		return;
	vec4 color = texelFetch(behind, pixel, 0), seen = texelFetch(shine, ivec3(pixel, 0), 0);
	imageStore(picture, pixel, vec4(seen.y * color.rgb + ember(args.gain * seen.x), color.a));
}
