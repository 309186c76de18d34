// One level of the disk's noise: it tiles, has unit variance, and leaves out the octaves that the level
// cannot hold.
#include "base.glsl"

THREAD_PER_PIXEL;
OUTPUT(RESULT_IMAGE, noise);

float corner(ivec2 cell, vec2 offset, ivec2 period)
{
	cell -= period * ivec2(greaterThanEqual(cell, period));
	return dot(halves(hash(ivec3(cell, period.y))) * 2 - 1, offset);
}

float gradient_noise(vec2 uv, ivec2 period)
{
	ivec2 cell = ivec2(uv * period);
	vec2 f = uv * period - cell, ease = f * f * f * (f * (6 * f - 15) + 10);
	float top = mix(corner(cell, f, period), corner(cell + ivec2(1, 0), f - vec2(1, 0), period), ease.x);
	float bottom = mix(corner(cell + ivec2(0, 1), f - vec2(0, 1), period), corner(cell + 1, f - 1, period), ease.x);
	return 4.9 * mix(top, bottom, ease.y);
}

void main()
{
	ivec2 pixel = THIS_PIXEL, size = imageSize(noise);
	if (outside(pixel, size))
		return;
	vec2 uv = (pixel + 0.5) / size;
	uv.y = fract(uv.y + 0.006 * gradient_noise(uv, ivec2(9, 7))); // so that the streaks are not perfect arcs
	float sum = 0, amplitude = 0.55;
	for (ivec2 period = ivec2(5, 11); 2 * period.y < size.y; period = 2 * period + ivec2(0, 1)) {
		sum += amplitude * gradient_noise(uv, period);
		amplitude *= 0.84;
	}
	imageStore(noise, pixel, vec4(sum));
}
