// A sphere, met exactly by the pixel's ray. Its edge covers the pixel by how near the ray passes.
#include "raster.glsl"

layout(location = 0) flat in int sphere;

void main()
{
	Line line = line_from(view.camera, camera_ray(gl_FragCoord.xy));
	vec4 shape = spheres[sphere].shape;
	bool inside = is_inside(position_of(view.camera), shape);
	Crossing crossing = cross_sphere(line.anchor, line.direction, shape, inside);
	float depth = crossing.along - line.start;
	float pixel = max(view.pixel * depth * dot(line.direction, view.axes[2].xyz) / shape.w, 1e-9);
	float coverage = saturate((1 - crossing.miss / shape.w) / pixel + 0.5) * min(square(2 / pixel), 1.);
	if (depth <= 0 || (coverage == 0 && !inside))
		discard;
	coverage = inside ? 1. : coverage;
	vec3 radiance = sphere_radiance(sphere, crossing.normal, line.direction, pixel);
	float blinding = max(per_frame.highlight_press * luminance(radiance) - 1, 0.); // which would leave the edge jagged
	write_fragment(radiance / (1 + blinding * (1 - coverage)), coverage, depth);
}
