// What every shader starts with: the two APIs made to look alike, and a little arithmetic.
#pragma once

#include "base_passes.h"

#ifndef ARGS
#define ARGS CountArgs
#endif

// clang-format off
#ifdef FOR_VULKAN
layout(constant_id = 0) const int VARIANT = 0;
layout(constant_id = 1) const int OWN_VARIANT = 0;
layout(constant_id = 2) const int ON_SOFTWARE = 0;
layout(push_constant) uniform Push { int first_row; ARGS args; };
// Lavapipe compiles a shader anew for each value of a uniform that it can see a branch on. It cannot see through this zero.
#define HIDDEN_ZERO (ON_SOFTWARE * (first_row >> 30))
#define unrolled_for [[unroll]] for // when it is built, which saves the software driver doing so in every run
#define BINDING(first, slot) binding = slot
#define VERTEX_INDEX gl_VertexIndex
#define INSTANCE_INDEX gl_InstanceIndex
#else
layout(location = 0) uniform int first_row;
layout(location = 1) uniform ARGS args;
#define HIDDEN_ZERO 0
#define unrolled_for for
#define BINDING(first, slot) binding = slot - first
#define VERTEX_INDEX gl_VertexID
#define INSTANCE_INDEX gl_InstanceID
#endif

#define UNIFORMS(type, name) layout(std140, binding = UNIFORM_BLOCK) uniform Uniforms { type name[1]; }
#define BUFFER(slot, access, members) layout(std430, BINDING(BUFFERS, slot)) access buffer Block##slot { members; }
#define TEXTURE(slot, name) layout(BINDING(TEXTURES, slot)) uniform sampler2D name
#define LAYERED_TEXTURE(slot, name) layout(BINDING(TEXTURES, slot)) uniform sampler2DArray name
#define ARRAY(slot, name) TEXTURE(slot, name##_texture); \
	layout(std430, BINDING(BUFFERS, slot - ARRAY_SLOTS)) restrict readonly buffer Block##slot { vec4 name##_buffer[]; }
#define ENTRY(name, index) (ON_SOFTWARE != 0 ? texelFetch(name##_texture, in_array(index), 0) : name##_buffer[index])
#define OUTPUT(slot, name) layout(BINDING(IMAGES, slot)) writeonly uniform image2D name
#define LAYERED_OUTPUT(slot, name) layout(BINDING(IMAGES, slot)) writeonly uniform image2DArray name
#define ACCUMULATOR(slot, name) layout(rgba32f, BINDING(IMAGES, slot)) uniform image2D name
#define THREADS(count) layout(local_size_x = count) in
#define THREAD_PER_PIXEL layout(local_size_x = GROUP_WIDTH, local_size_y = GROUP_HEIGHT) in
#define THIS_PIXEL (ivec2(gl_GlobalInvocationID.xy) + ivec2(0, first_row))
	// clang-format on

// It is not known until the shader runs, so no compiler can reason it away.
#define NAN_BITS (0x7fc00000u | uint(first_row >> 30))
#define HAS(bit) ((VARIANT & (bit)) != 0)

// It ends a short loop with a costly body. A software driver stops only at a loop's foot, so it would go through the
// body once more with every lane idle. A do-while is no cure: Mesa 22 then spoils the lanes that left it early.
#define LAST_ROUND_IF(done)                                                                                            \
	if (ON_SOFTWARE != 0 && (done))                                                                                    \
	break

const float PI = 3.14159265358979;
const float TINY = 1e-30, HUGE = 1e30;
const float BRIGHTEST = 1e18; // radiance is held below this, so that its square is still a number

bool outside(ivec2 pixel, ivec2 size)
{
	return any(greaterThanEqual(pixel, size));
}

ivec2 in_array(int index)
{
	return ivec2(uint(index) % ARRAY_ROW, uint(index) / ARRAY_ROW);
}

// By its bits, since a compiler may assume that nothing is NaN.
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

float luminance(vec3 color)
{
	return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

// The drivers' own need be good only to 5e-4, and only within half a turn. These are the series, within an eighth.
vec2 cos_sin(float angle)
{
	float quarters = round(angle * (2 / PI)), x = angle - quarters * (PI / 2), s = -x * x;
	vec2 near = vec2(1 + s * (1. / 2 + s * (1. / 24 + s * (1. / 720 + s / 40320))),
	                 x + x * s * (1. / 6 + s * (1. / 120 + s * (1. / 5040 + s / 362880))));
	int quadrant = int(quarters);
	return ((quadrant & 1) == 0 ? near : vec2(-near.y, near.x)) * (1 - (quadrant & 2));
}

vec3 turn_about_z(vec3 v, float cosine, float sine)
{
	return vec3(cosine * v.x - sine * v.y, sine * v.x + cosine * v.y, v.z);
}

// The drivers' atan is good to only 2e-4. This is its power series, after reducing the angle to within pi/8 of zero.
float precise_atan2(float y, float x)
{
	float low = min(abs(x), abs(y)), high = max(abs(x), abs(y));
	bool shifted = low > 0.41421356 * high;
	float t = (shifted ? low - high : low) / max(shifted ? low + high : high, TINY), s = -t * t;
	float angle = t + t * s * (1. / 3 + s * (1. / 5 + s * (1. / 7 + s * (1. / 9 + s * (1. / 11 + s / 13)))));
	angle += shifted ? PI / 4 : 0.;
	angle = abs(y) > abs(x) ? PI / 2 - angle : angle;
	angle = x < 0 ? PI - angle : angle;
	return y < 0 ? -angle : angle;
}

uint scramble(uint bits)
{
	bits = (bits ^ bits >> 16) * 0x9e3779b1u;
	bits = (bits ^ bits >> 15) * 0x85ebca77u;
	return bits ^ bits >> 16;
}

uint hash(ivec3 cell)
{
	return scramble(uint(cell.x) * 0x27d4eb2fu + uint(cell.y) * 0x165667b1u + uint(cell.z) * 0xc2b2ae3du + 1u);
}

// Two numbers between 0 and 1.
vec2 halves(uint bits)
{
	return (vec2(ivec2(bits & 0xffffu, bits >> 16)) + 0.5) / 65536;
}

vec3 srgb_encode(vec3 linear)
{
	return mix(12.92 * linear, 1.055 * pow(max(linear, 1e-3), vec3(1 / 2.4)) - 0.055,
	           greaterThan(linear, vec3(0.0031308)));
}

// Two triangles that cover the unit square.
ivec2 quad_corner(int vertex)
{
	int corner = vertex < 3 ? vertex : vertex - 2;
	return ivec2(corner & 1, corner >> 1);
}
