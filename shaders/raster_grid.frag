// The scene view's ground grid, in the plane z = 0. The x axis is red, the y axis green, and the disk's edges amber.
#include "raster.glsl"
#include "sphere_surface.glsl"

// The coverage of an anti-aliased line, from the distance to it and the pixel's width in the same units.
float line_coverage(float offset, float pixel_width)
{
	return saturate(max(view.full_height / 1440, 0.5) + 0.5 - abs(offset) / pixel_width); // 1 pixel wide at 720 rows
}

// The coverage of lines at the whole coordinates. They fade out before they are dense enough to alias.
float grid_coverage(vec2 position, vec2 pixel_width)
{
	vec2 offset = position - round(position), fade = 1 - smoothstep(0.08, 0.3, pixel_width);
	return max(line_coverage(offset.x, pixel_width.x) * fade.x, line_coverage(offset.y, pixel_width.y) * fade.y);
}

// Porter and Duff's "over", on to a premultiplied colour.
vec4 blend_over(vec4 below, vec3 above, float coverage)
{
	return mix(below, vec4(above, 1), coverage);
}

void main()
{
	Line line = line_from(view.camera, camera_ray(gl_FragCoord.xy));
	float rise = abs(line.direction.z) < 1e-9 ? 1e-9 : line.direction.z;
	float along = -line.anchor.z / rise, depth = along - line.start;
	vec2 position = line.anchor.xy + along * line.direction.xy;
	vec2 pixel_width = max(sqrt(dFdx(position) * dFdx(position) + dFdy(position) * dFdy(position)), TINY);
	float radius = length(position), radial_width = max(length(vec2(dFdx(radius), dFdy(radius))), TINY);

	float fine = 0.14 * grid_coverage(GRID_CELLS_PER_RS * position, GRID_CELLS_PER_RS * pixel_width);
	float units = 0.3 * grid_coverage(position, pixel_width);
	float tens = 0.55 * grid_coverage(position / 10, pixel_width / 10);
	vec4 lines = blend_over(vec4(0), vec3(0.3), max(fine, max(units, tens)));
	lines = blend_over(lines, vec3(0.6, 0.07, 0.06), 0.8 * line_coverage(position.y, pixel_width.y));
	lines = blend_over(lines, vec3(0.08, 0.42, 0.08), 0.8 * line_coverage(position.x, pixel_width.x));
	if (hole.u_outer > 0) {
		float to_disk_edge = min(abs(radius - 0.5 / hole.u_outer), abs(radius - 0.5 / hole.u_inner));
		lines = blend_over(lines, 0.6 * AMBER, 0.6 * line_coverage(to_disk_edge, radial_width));
	}
	float coverage = lines.a * (1 - smoothstep(1., 4., depth / view.camera.distance));
	if (view.camera.e_r.z == 0 || !(depth > 0 && coverage > 0))
		discard;
	write_fragment(lines.rgb / lines.a, coverage, depth);
}
