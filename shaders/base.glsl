// What every shader starts with: macros that hide the differences between OpenGL and Vulkan, and basic maths.
#pragma once

#include "base_passes.h"

// A shader defines ARGS as the struct of its push constants before it includes this file, and reads them as `args`.
#ifndef ARGS
#define ARGS CountArgs
#endif

// Compile-time constants. OpenGL's are written in front of the source, by src/gpu_gl.cpp.
//   VARIANT          the feature bits that are compiled in; test them only with HAS
//   OWN_VARIANT      a second constant, whose meaning each shader defines, such as which of its passes to run
//   ON_SOFTWARE      1 on a software driver
// The push constant first_row says where this part of a split dispatch starts; in a split draw, the first instance.
// clang-format off
#ifdef FOR_VULKAN
layout(constant_id = 0) const int VARIANT = 0;
layout(constant_id = 1) const int OWN_VARIANT = 0;
layout(constant_id = 2) const int ON_SOFTWARE = 0;
layout(push_constant) uniform Push { int first_row; ARGS args; };
// Lavapipe recompiles a shader for each value of a uniform that a branch depends on. Indexing the uniform block by this
// zero hides the value. first_row >> 30 is always 0, but the compiler cannot know that.
#define HIDDEN_ZERO (ON_SOFTWARE * (first_row >> 30))
#define unrolled_for [[unroll]] for // unrolled at build time, which saves lavapipe from doing it in every run
#define BINDING(first, slot) binding = slot
#define VERTEX_INDEX gl_VertexIndex
#define INSTANCE_INDEX (first_row + gl_InstanceIndex)
#else
layout(location = 0) uniform int first_row;
layout(location = 1) uniform ARGS args;
#define HIDDEN_ZERO 0
#define unrolled_for for
#define BINDING(first, slot) binding = slot - first // OpenGL numbers each kind of binding from 0
#define VERTEX_INDEX gl_VertexID
#define INSTANCE_INDEX (first_row + gl_InstanceID)
#endif

// Whether the variant has any of these feature bits. Each combination of the bits that a shader tests is a pipeline.
// The build reads this macro's expansion: see assets/prune_shader.py.
#define HAS(bits) ((VARIANT & (bits)) != 0)

// Resources, in the slots of base_passes.h. The uniforms are an array of one, to be indexed by HIDDEN_ZERO.
#define UNIFORMS(type, name) layout(std140, binding = UNIFORM_BLOCK) uniform Uniforms { type name[1]; }
#define BUFFER(slot, access, members) layout(std430, BINDING(BUFFERS, slot)) access buffer Block##slot { members; }
#define TEXTURE(slot, name) layout(BINDING(TEXTURES, slot)) uniform sampler2D name
#define LAYERED_TEXTURE(slot, name) layout(BINDING(TEXTURES, slot)) uniform sampler2DArray name
#define OUTPUT(slot, name) layout(BINDING(IMAGES, slot)) writeonly uniform image2D name
#define LAYERED_OUTPUT(slot, name) layout(BINDING(IMAGES, slot)) writeonly uniform image2DArray name
#define ACCUMULATOR(slot, name) layout(rgba32f, BINDING(IMAGES, slot)) uniform image2D name
// The layers of a Format::R32_BITS texture. Store uvec4(floatBitsToUint(value)), or uvec4(NAN_BITS) for no value.
#define BITS_OUTPUT(slot, name) layout(r32ui, BINDING(IMAGES, slot)) writeonly uniform uimage2DArray name

// Workgroups.
#define THREADS(count) layout(local_size_x = count) in
#define THREAD_PER_PIXEL layout(local_size_x = GROUP_WIDTH, local_size_y = GROUP_HEIGHT) in
#define THIS_PIXEL (ivec2(gl_GlobalInvocationID.xy) + ivec2(0, first_row))

// Put this at the end of a short loop with a costly body. A software driver leaves a loop only at the bottom, so it would
// run the body once more with every lane idle. A do-while is no cure: Mesa 22 corrupts the lanes that leave it early.
#define SOFTWARE_BREAK_IF(done) if (ON_SOFTWARE != 0 && (done)) break

// A quiet NaN. It depends on a uniform, so that no compiler can fold it away.
#define NAN_BITS (0x7fc00000u | uint(first_row >> 30))
// clang-format on

const float PI = 3.14159265358979;
const float TINY = 1e-30, HUGE = 1e30;
const float MAX_RADIANCE = 1e18; // radiance is clamped to this, so that its square stays finite

bool out_of_bounds(ivec2 pixel, ivec2 size)
{
	return any(greaterThanEqual(pixel, size));
}

// Tests the bits, because a compiler may assume that no float is NaN.
bool is_not_nan(float x)
{
	return (floatBitsToUint(x) & 0x7fffffffu) <= 0x7f800000u;
}

float square(float x)
{
	return x * x;
}

float length2(vec3 v)
{
	return dot(v, v);
}

float saturate(float x)
{
	return clamp(x, 0., 1.);
}

// The colour has linear Rec. 709 primaries.
float luminance(vec3 color)
{
	return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

// Returns the radiance with its Karis weight in alpha: the factor that takes its luminance to `weighted_luminance`.
// apply_karis_weight, in post.glsl, explains the weight.
vec4 with_karis_weight(vec3 radiance, float weighted_luminance)
{
	return vec4(radiance, (weighted_luminance + TINY) / (luminance(radiance) + TINY));
}

// Returns (cos, sin) by Taylor series, after reducing the angle to within pi/4 of zero. Vulkan allows the built-in
// functions an error of 2^-11, and promises nothing outside -pi to pi.
vec2 cos_sin(float angle)
{
	float quarters = round(angle * (2 / PI)), x = angle - quarters * (PI / 2), s = -x * x;
	vec2 reduced = vec2(1 + s * (1. / 2 + s * (1. / 24 + s * (1. / 720 + s / 40320))),
	                    x + x * s * (1. / 6 + s * (1. / 120 + s * (1. / 5040 + s / 362880))));
	int quadrant = int(quarters);
	return ((quadrant & 1) == 0 ? reduced : vec2(-reduced.y, reduced.x)) * (1 - (quadrant & 2)); // times 1 or -1
}

vec3 rotate_z(vec3 v, float cosine, float sine)
{
	return vec3(cosine * v.x - sine * v.y, sine * v.x + cosine * v.y, v.z);
}

// atan2 by Taylor series, after reducing the angle to within pi/8 of zero. The built-in atan can be off by 2e-4.
float precise_atan2(float y, float x)
{
	float low = min(abs(x), abs(y)), high = max(abs(x), abs(y));
	bool shifted = low > 0.41421356 * high; // above tan(pi/8), the series gives the angle less pi/4
	float t = (shifted ? low - high : low) / max(shifted ? low + high : high, TINY), s = -t * t;
	float angle = t + t * s * (1. / 3 + s * (1. / 5 + s * (1. / 7 + s * (1. / 9 + s * (1. / 11 + s / 13)))));
	angle += shifted ? PI / 4 : 0.;
	angle = abs(y) > abs(x) ? PI / 2 - angle : angle;
	angle = x < 0 ? PI - angle : angle;
	return y < 0 ? -angle : angle;
}

// A multiply-xorshift integer hash.
uint hash_uint(uint bits)
{
	bits = (bits ^ bits >> 16) * 0x9e3779b1u;
	bits = (bits ^ bits >> 15) * 0x85ebca77u;
	return bits ^ bits >> 16;
}

uint hash(ivec3 cell)
{
	return hash_uint(uint(cell.x) * 0x27d4eb2fu + uint(cell.y) * 0x165667b1u + uint(cell.z) * 0xc2b2ae3du + 1u);
}

// Splits a hash into two uniform random numbers between 0 and 1.
vec2 random_pair(uint bits)
{
	return (vec2(ivec2(bits & 0xffffu, bits >> 16)) + 0.5) / 65536;
}

// The sRGB transfer function (IEC 61966-2-1).
vec3 srgb_encode(vec3 linear)
{
	return mix(12.92 * linear, 1.055 * pow(max(linear, 1e-3), vec3(1 / 2.4)) - 0.055,
	           greaterThan(linear, vec3(0.0031308)));
}

// Vertices 0 to 5 make two triangles that cover the unit square.
ivec2 quad_corner(int vertex)
{
	int corner = vertex < 3 ? vertex : vertex - 2;
	return ivec2(corner & 1, corner >> 1);
}
