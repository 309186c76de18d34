// One mip level of the disk's noise texture, from octaves of Perlin's gradient noise. r: clumps; g: filaments, which
// are ridged noise; b and a: a domain warp. It tiles, has about unit variance, and omits octaves too fine for the
// level.
#include "base.glsl"

THREAD_PER_PIXEL;
OUTPUT(RESULT_IMAGE, noise);

float corner_gradient(ivec2 cell, vec2 offset, ivec2 period, int field)
{
	cell -= period * ivec2(greaterThanEqual(cell, period));
	return dot(random_pair(hash(ivec3(cell, 4 * period.y + field))) * 2 - 1, offset);
}

// The noise has `period` cells across the texture. Each `field`, from 0 to 3, is an independent pattern.
float gradient_noise(vec2 uv, ivec2 period, int field)
{
	uv = fract(uv);
	ivec2 cell = min(ivec2(uv * period), period - 1);
	vec2 f = uv * period - cell, ease = f * f * f * (f * (6 * f - 15) + 10); // Perlin's quintic fade
	float top = mix(corner_gradient(cell, f, period, field),
	                corner_gradient(cell + ivec2(1, 0), f - vec2(1, 0), period, field), ease.x);
	float bottom = mix(corner_gradient(cell + ivec2(0, 1), f - vec2(0, 1), period, field),
	                   corner_gradient(cell + 1, f - 1, period, field), ease.x);
	return 4.9 * mix(top, bottom, ease.y);
}

void main()
{
	ivec2 pixel = THIS_PIXEL, size = imageSize(noise);
	if (out_of_bounds(pixel, size))
		return;
	vec2 uv = (pixel + 0.5) / size;
	vec2 warp = vec2(gradient_noise(uv, ivec2(11, 9), 2), gradient_noise(uv, ivec2(11, 9), 3));
	vec4 sum = vec4(0);
	float amplitude = 0.62;
	for (ivec2 period = ivec2(12, 6); period.y < 60 && 3 * period.y < size.y; period = 2 * period + ivec2(0, 1)) {
		vec2 warped = uv + warp * vec2(0.008, 0.012);
		float ridge = sqrt(square(gradient_noise(warped, period * ivec2(1, 2), 1)) + 0.02);
		sum += amplitude *
		       vec4(gradient_noise(warped, period, 0), 1.65 * (0.86 - ridge) * saturate(size.y / (4. * period.y) - 1),
		            gradient_noise(uv, period, 2), gradient_noise(uv, period, 3)) *
		       vec2(1, 2 * amplitude).xxyy; // the warp's octaves fall off faster
		amplitude *= 0.75;
	}
	imageStore(noise, pixel, sum);
}
