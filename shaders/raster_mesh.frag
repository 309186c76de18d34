// An icosphere's facet, with smooth normals, and with its edges drawn in a wireframe.
#include "raster.glsl"

layout(location = 0) flat in int sphere;
layout(location = 1) in vec3 surface;
layout(location = 2) in vec3 barycentric;

const vec3 WIRE_COLOR = vec3(0.35, 0.7, 1);

void main()
{
	vec4 shape = spheres[sphere].shape;
	vec3 heading = world_direction(view.camera, camera_ray(gl_FragCoord.xy));
	vec3 normal = is_inside(position_of(view.camera), shape) ? -normalize(surface) : normalize(surface);
	float depth = length(seen_from_camera(shape.xyz + shape.w * surface));
	vec3 radiance = sphere_radiance(sphere, normal, heading, max(view.pixel * depth / shape.w, 1e-9));

	vec3 from_edges = barycentric / max(fwidth(barycentric), TINY);
	float wire = per_frame.wireframe *
	             saturate(max(view.full_height / 1400, 0.4) + 0.5 - min(from_edges.x, min(from_edges.y, from_edges.z)));
	write_fragment(mix(radiance, WIRE_COLOR, wire), 1., depth);
}
