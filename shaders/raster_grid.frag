// The ground grid, with the x and y axes in red and green, and the disk's edges in amber.
#include "raster.glsl"

// The part of a pixel that a line covers, given the distance to it and the pixel's width in the same units.
float stroke(float away, float pixel)
{
	return saturate(max(view.full_height / 1440, 0.5) + 0.5 - abs(away) / pixel);
}

// Lines fade before they crowd into a moire.
float ruling(vec2 place, vec2 pixel)
{
	vec2 away = place - round(place), sparse = 1 - smoothstep(0.08, 0.3, pixel);
	return max(stroke(away.x, pixel.x) * sparse.x, stroke(away.y, pixel.y) * sparse.y);
}

vec4 over(vec4 below, vec3 ink, float coverage)
{
	return mix(below, vec4(ink, 1), coverage);
}

void main()
{
	Line line = line_from(view.camera, camera_ray(gl_FragCoord.xy));
	float rise = abs(line.direction.z) < 1e-9 ? 1e-9 : line.direction.z;
	float along = -line.anchor.z / rise, depth = along - line.start;
	vec2 place = line.anchor.xy + along * line.direction.xy;
	vec2 pixel = max(sqrt(dFdx(place) * dFdx(place) + dFdy(place) * dFdy(place)), TINY);
	float radius = length(place), radial_pixel = max(length(vec2(dFdx(radius), dFdy(radius))), TINY);

	float lines = max(0.14 * ruling(GRID_CELLS_PER_RS * place, GRID_CELLS_PER_RS * pixel),
	                  max(0.3 * ruling(place, pixel), 0.55 * ruling(place / 10, pixel / 10)));
	vec4 ink = over(vec4(0), vec3(0.3), lines);
	ink = over(ink, vec3(0.6, 0.07, 0.06), 0.8 * stroke(place.y, pixel.y));
	ink = over(ink, vec3(0.08, 0.42, 0.08), 0.8 * stroke(place.x, pixel.x));
	if (hole.u_outer > 0)
		ink = over(ink, 0.6 * AMBER,
		           0.6 * stroke(min(abs(radius - 0.5 / hole.u_outer), abs(radius - 0.5 / hole.u_inner)), radial_pixel));
	float coverage = ink.a * (1 - smoothstep(1., 4., depth / view.camera.distance));
	if (view.camera.e_r.z == 0 || !(depth > 0 && coverage > 0))
		discard;
	write_fragment(ink.rgb / ink.a, coverage, depth);
}
