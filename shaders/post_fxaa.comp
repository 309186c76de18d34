// Smooths stair-steps, by the method of Lottes's FXAA: find an edge, walk to both ends of its step, and lean across
// it by how near the end is. The source has its luma in alpha.
#include "post.glsl"

THREAD_PER_PIXEL;
OUTPUT(RESULT_IMAGE, picture);

const float LEAST_CONTRAST = 0.04, LEAST_RELATIVE_CONTRAST = 0.125;
const int WALK_STEPS = 7;

// How far along the edge its luma stays near `level`, and by how much it then differs.
vec2 walk(vec2 start, vec2 along, float level, float tolerance)
{
	float away = 0, difference = 0;
	for (int i = 0; i < WALK_STEPS && abs(difference) < tolerance; i++) {
		away += 1 + i / 2;
		difference = blend(source, start + away * along).a - level;
	}
	return vec2(away, difference);
}

vec3 smoothed(ivec2 pixel)
{
	vec4 own = fetch(source, pixel);
	vec2 before = vec2(fetch(source, pixel - ivec2(1, 0)).a, fetch(source, pixel - ivec2(0, 1)).a) - own.a;
	vec2 after = vec2(fetch(source, pixel + ivec2(1, 0)).a, fetch(source, pixel + ivec2(0, 1)).a) - own.a;
	vec2 highs = max(max(before, after), 0.), lows = min(min(before, after), 0.);
	float high = max(highs.x, highs.y), contrast = high - min(lows.x, lows.y);
	if (contrast < max(LEAST_CONTRAST, LEAST_RELATIVE_CONTRAST * (own.a + high)))
		return own.rgb;

	// The corners' blends take in all nine pixels, and so tell an edge's direction even at its step.
	vec2 point = pixel + 0.5;
	float falling = blend(source, point + 0.5).a - blend(source, point - 0.5).a;
	float rising = blend(source, point + vec2(0.5, -0.5)).a - blend(source, point + vec2(-0.5, 0.5)).a;
	vec2 change = abs(vec2(falling + rising, falling - rising)) + 0.25 * abs(before + after);
	vec2 across = change.x > change.y ? vec2(1, 0) : vec2(0, 1);
	float jump = dot(after, across);
	if (abs(dot(before, across)) > abs(jump))
		jump = dot(before, across), across = -across;

	float level = own.a + jump / 2, tolerance = abs(jump) / 4 + 1e-6;
	vec2 one = walk(point + across / 2, across.yx, level, tolerance),
	     other = walk(point + across / 2, -across.yx, level, tolerance);
	vec2 nearer = one.x < other.x ? one : other;
	float lean = nearer.y * jump > 0 ? 0.5 - (nearer.x - 0.5) / (one.x + other.x - 1) : 0.;
	float speck = square(smoothstep(0., 1., abs(dot(before + after, vec2(0.25))) / contrast));
	return blend(source, point + across * max(lean, 0.4 * speck)).rgb;
}

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (!outside(pixel, imageSize(picture)))
		imageStore(picture, pixel, to_bytes(smoothed(pixel), pixel));
}
