// Floats as the half floats that a texture holds.
#pragma once

#include <cstddef>
#include <span>

constexpr size_t HALF_TEXEL_BYTES = 8;

// RGB times `gain` becomes RGBA with alpha 1. Each product must be from 0 to 65504.
void to_half_texels(std::span<const float> rgb, float gain, std::span<std::byte> texels);
void to_half_texels_portably(std::span<const float> rgb, float gain,
                             std::span<std::byte> texels); // the same bits
