// Lets one struct be read by both C++ and GLSL. One that is part of a uniform block is ALIGNED, as GLSL aligns it.
#pragma once

#ifdef GLSL
#define float4 vec4
#define constexpr
#define ALIGNED
#define COMPARABLE(name)
#else
#define ALIGNED alignas(16)
#define COMPARABLE(name) bool operator==(const name &) const = default;

struct ALIGNED float4 {
	float x, y, z, w;
	COMPARABLE(float4)
};

// Shaders work in single precision, and the CPU in double.
constexpr float to_float(double value)
{
	return static_cast<float>(value);
}

constexpr float4 make_float4(double x, double y = 0, double z = 0, double w = 0)
{
	return {to_float(x), to_float(y), to_float(z), to_float(w)};
}
#endif

const int MAP_SMOOTH = 0, MAP_WHOLE_NUMBERS = 1, MAP_ABOUT_ONE = 2, MAP_HEAT = 3, MAP_ABOUT_ZERO = 4; // colour maps

const int BLACKBODY_ENTRIES = 1024;
const float COLDEST_LOG2 = 4., HOTTEST_LOG2 = 36.; // of kelvin, at the ends of their table
