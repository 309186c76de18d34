// Lays the gas's false colour over the picture, which it dims.
#define ARGS GasArgs
#include "scene_camera.glsl"

THREAD_PER_PIXEL;
TEXTURE(SOURCE_TEXTURE, behind);
LAYERED_TEXTURE(GAS_TEXTURE, shine);
OUTPUT(RESULT_IMAGE, picture);

// Red, then orange at 1, then slowly white: each primary rises as a higher power of an intensity that levels off.
vec3 ember(float intensity)
{
	const float KNEE = 2.;
	float pressed = max(intensity * (1 + KNEE) / (intensity + KNEE), 1e-6);
	return vec3(0.85, 0.2, 0.02) * pow(vec3(pressed), vec3(1.8, 3, 4.4)) * sqrt(1 + intensity / 100);
}

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (outside(pixel, imageSize(picture)))
		return;
	vec4 color = texelFetch(behind, pixel, 0), seen = texelFetch(shine, ivec3(pixel, 0), 0);
	imageStore(picture, pixel, vec4(seen.y * color.rgb + ember(args.gain * seen.x), color.a));
}
