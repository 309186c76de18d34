// Composites the gas's false colour over the lens view, which the gas also dims.
#define ARGS GasArgs
#include "base.glsl"

THREAD_PER_PIXEL;
TEXTURE(SOURCE_TEXTURE, background);
LAYERED_TEXTURE(GAS_TEXTURE, traced_gas); // from gas_trace.comp
OUTPUT(RESULT_IMAGE, picture);

// The ramp runs from red through orange, at an intensity of 1, slowly to white. Each primary is a higher power of a
// compressed intensity.
vec3 false_color(float intensity)
{
	const float KNEE = 2.;
	float compressed = max(intensity * (1 + KNEE) / (intensity + KNEE), 1e-6);
	return vec3(0.85, 0.2, 0.02) * pow(vec3(compressed), vec3(1.8, 3, 4.4)) * sqrt(1 + intensity / 100);
}

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (out_of_bounds(pixel, imageSize(picture)))
		return;
	vec4 color = texelFetch(background, pixel, 0), traced = texelFetch(traced_gas, ivec3(pixel, 0), 0);
	float intensity = traced.x, transmittance = traced.y;
	vec3 behind = transmittance * color.rgb, emitted = false_color(args.gain * intensity);
	// The gas has a Karis weight of 1, so that a bright edge behind it cannot darken it.
	float weighted = luminance(color.a * behind + emitted);
	imageStore(picture, pixel, with_karis_weight(behind + emitted, weighted));
}
