// Reads Radiance .hdr files. stb_image trusts its input, and never returns from a cut-off file, so the
// structure is walked here and it is given one sound row at a time.
#pragma once

#include "base.h"

#include <span>
#include <string_view>

// Each takes what it has read off the front of `bytes`.
Error read_radiance_header(std::string_view &bytes, Size &size);
Error take_radiance_row(std::string_view &bytes, int width, std::string_view &row);

Error decode_radiance_row(std::string_view row, std::span<float> rgb);
