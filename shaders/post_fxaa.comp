// Fast approximate antialiasing, after Lottes (2009): find an edge, search along it for both ends of its stair step,
// and blend across it by how near the nearer end is. The source is the encoded picture, with its luma in alpha.
#include "post.glsl"

THREAD_PER_PIXEL;
OUTPUT(RESULT_IMAGE, picture);

const float MIN_CONTRAST = 0.04, MIN_RELATIVE_CONTRAST = 0.125;
const float SUBPIXEL_BLEND = 0.4;
const int SEARCH_STEPS = 7;

float luma_at(vec2 point)
{
	return bilinear(source, point).a;
}

struct EdgeEnd {
	float pixels;      // from the start of the search
	float luma_change; // there, from the edge's own luma
};

EdgeEnd find_edge_end(vec2 start, vec2 direction, float edge_luma, float tolerance)
{
	EdgeEnd end = EdgeEnd(0., 0.);
	for (int i = 0; i < SEARCH_STEPS && abs(end.luma_change) < tolerance; i++) {
		end.pixels += 1 + i / 2; // steps of 1, 1, 2, 2, 3, 3 and 4 pixels
		end.luma_change = luma_at(start + end.pixels * direction) - edge_luma;
	}
	return end;
}

vec3 fxaa(ivec2 pixel)
{
	vec4 center = fetch(source, pixel);
	// The changes in luma to the neighbours that come before and after the pixel, along x and along y.
	vec2 before = vec2(fetch(source, pixel - ivec2(1, 0)).a, fetch(source, pixel - ivec2(0, 1)).a) - center.a;
	vec2 after = vec2(fetch(source, pixel + ivec2(1, 0)).a, fetch(source, pixel + ivec2(0, 1)).a) - center.a;
	vec2 highs = max(max(before, after), 0.), lows = min(min(before, after), 0.);
	float high = max(highs.x, highs.y), contrast = high - min(lows.x, lows.y);
	if (contrast < max(MIN_CONTRAST, MIN_RELATIVE_CONTRAST * (center.a + high)))
		return center.rgb;

	// Taps at the pixel's corners cover all nine pixels, so they give the edge's direction even at a stair step.
	vec2 point = pixel + 0.5;
	float diagonal = luma_at(point + 0.5) - luma_at(point - 0.5);
	float antidiagonal = luma_at(point + vec2(0.5, -0.5)) - luma_at(point + vec2(-0.5, 0.5));
	vec2 gradient = abs(vec2(diagonal + antidiagonal, diagonal - antidiagonal)) + 0.25 * abs(before + after);
	vec2 across = gradient.x > gradient.y ? vec2(1, 0) : vec2(0, 1);
	float luma_step = dot(after, across);
	if (abs(dot(before, across)) > abs(luma_step)) {
		luma_step = dot(before, across);
		across = -across;
	}

	float edge_luma = center.a + luma_step / 2, tolerance = abs(luma_step) / 4 + 1e-6;
	EdgeEnd ahead = find_edge_end(point + across / 2, across.yx, edge_luma, tolerance);
	EdgeEnd behind = find_edge_end(point + across / 2, -across.yx, edge_luma, tolerance);
	EdgeEnd nearer = ahead.pixels < behind.pixels ? ahead : behind;
	float edge_offset = 0;
	if (nearer.luma_change * luma_step > 0)
		edge_offset = 0.5 - (nearer.pixels - 0.5) / (ahead.pixels + behind.pixels - 1);
	float subpixel = square(smoothstep(0., 1., abs(dot(before + after, vec2(0.25))) / contrast));
	return bilinear(source, point + across * max(edge_offset, SUBPIXEL_BLEND * subpixel)).rgb;
}

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (!outside_picture(pixel))
		imageStore(picture, pixel, quantize(fxaa(pixel), pixel));
}
