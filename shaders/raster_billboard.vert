// The tightest rectangle round a sphere's image, with a pixel to spare for its soft edge.
#include "scene_camera.glsl"

BUFFER(SPHERES_BUFFER, readonly, GpuSphere spheres[]);
BUFFER(ORDER_BUFFER, readonly, Ranked order[]);
layout(location = 0) flat out int sphere;

void main()
{
	sphere = order[INSTANCE_INDEX].sphere;
	vec3 center = seen_from_camera(spheres[sphere].shape.xyz);
	float radius = spheres[sphere].shape.w, ahead = square(center.z) - square(radius);
	vec2 side = 2 * vec2(quad_corner(VERTEX_INDEX)) - 1;

	// A sphere that reaches behind the camera has no bounded image, so it gets the whole picture.
	vec2 corner = center.z > -radius ? side * vec2(1, -1) : vec2(0);
	if (center.z > 1.001 * radius) {
		vec2 tangent = (center.xy * center.z + side * radius * sqrt(center.xy * center.xy + ahead)) / ahead;
		corner = clamp(clip_of(tangent / view.pixel + side, 1.), -1., 1.);
	}
	gl_Position = vec4(corner, 0.5, 1);
}
