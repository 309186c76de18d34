// Macros and types that let C++ and GLSL read the same struct. A struct in a uniform block is marked ALIGNED, so that
// C++ lays it out as std140 does.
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

// Colour maps.
const int MAP_SEQUENTIAL = 0;    // indigo through red to pale yellow
const int MAP_WHOLE_NUMBERS = 1; // sequential, with ticks only at integers
const int MAP_DIVERGING_1 = 2;   // diverging, and white at 1
const int MAP_HEAT = 3;          // black through red to white
const int MAP_DIVERGING_0 = 4;   // diverging, and white at 0

// The black-body table is evenly spaced in log2 of the temperature in kelvin.
const int BLACKBODY_ENTRIES = 1024;
const float COLDEST_LOG2 = 4., HOTTEST_LOG2 = 36.;
