// Floats as the half floats that a texture holds.
#include "image_codecs.h"

#include <bit>
#include <cstring>

// Rounds to nearest, and ties to even, as the hardware does.
static uint16_t to_half(float value)
{
	constexpr float LEAST_NORMAL = 0x1p-14f;
	constexpr uint32_t DROPPED_BITS = 13, BIAS_DIFFERENCE = (127 - 15) << 23;
	if (value < LEAST_NORMAL) // floats just above 0.5 are as far apart as subnormal halves
		return std::bit_cast<uint32_t>(value + 0.5f) - std::bit_cast<uint32_t>(0.5f);
	uint32_t bits = std::bit_cast<uint32_t>(value) - BIAS_DIFFERENCE;
	uint32_t odd = bits >> DROPPED_BITS & 1, below_halfway = (1 << (DROPPED_BITS - 1)) - 1;
	return (bits + below_halfway + odd) >> DROPPED_BITS;
}

void to_half_texels_portably(std::span<const float> rgb, float gain, std::span<std::byte> texels)
{
	for (size_t index = 0; index < rgb.size() / 3; index++) {
		const float *from = &rgb[3 * index];
		uint16_t texel[] = {to_half(from[0] * gain), to_half(from[1] * gain), to_half(from[2] * gain), to_half(1)};
		memcpy(&texels[index * HALF_TEXEL_BYTES], texel, sizeof texel);
	}
}

#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>

static bool has_f16c()
{
	unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
	return __builtin_cpu_supports("avx") && __get_cpuid(1, &eax, &ebx, &ecx, &edx) && ecx & bit_F16C;
}

[[gnu::target("f16c")]] static void convert_with_f16c(std::span<const float> rgb, float gain,
                                                      std::span<std::byte> texels)
{
	__m128 gains = _mm_setr_ps(gain, gain, gain, 1);
	for (size_t index = 0; index < rgb.size() / 3; index++) {
		const float *from = &rgb[3 * index];
		__m128 texel = _mm_mul_ps(_mm_setr_ps(from[0], from[1], from[2], 1), gains);
		_mm_storeu_si64(&texels[index * HALF_TEXEL_BYTES], _mm_cvtps_ph(texel, _MM_FROUND_TO_NEAREST_INT));
	}
}
#endif

void to_half_texels(std::span<const float> rgb, float gain, std::span<std::byte> texels)
{
#ifdef __x86_64__
	static const bool vectors = has_f16c();
	if (vectors)
		return convert_with_f16c(rgb, gain, texels);
#endif
	to_half_texels_portably(rgb, gain, texels);
}
