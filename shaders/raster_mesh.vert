// An icosphere, made from the vertex's number alone.
#include "scene_camera.glsl"

BUFFER(SPHERES_BUFFER, readonly, GpuSphere spheres[]);
layout(location = 0) flat out int sphere;
layout(location = 1) out vec3 surface;
layout(location = 2) out vec3 barycentric;

// Two poles, and between them ten corners that zigzag round the equator.
vec3 icosahedron_corner(int index)
{
	if (index < 0)
		return vec3(0, 0, index == -1 ? 1 : -1);
	float around = (index % 10) * PI / 5;
	return vec3(2 * cos(around), 2 * sin(around), index % 2 == 0 ? 1 : -1) / sqrt(5.);
}

mat3 icosahedron_face(int face)
{
	int first = face % 10, apex = face < 10 ? first + 1 : -1 - first % 2;
	return mat3(icosahedron_corner(apex), icosahedron_corner(first), icosahedron_corner(first + 2));
}

void main()
{
	int side = 1 << per_frame.subdivision, triangle = VERTEX_INDEX / 3, corner = VERTEX_INDEX % 3;
	int within = triangle % (side * side), row = int(sqrt(within + 0.5)), column = within - row * row;
	bool upright = column % 2 == 0;
	int down = row + int((corner > 0) == upright), along = column / 2 + int(upright ? corner == 2 : corner != 1);

	sphere = INSTANCE_INDEX;
	surface = normalize(icosahedron_face(triangle / (side * side)) * vec3(side - down, down - along, along));
	barycentric = vec3(equal(ivec3(corner), ivec3(0, 1, 2)));
	vec3 seen = seen_from_camera(spheres[sphere].shape.xyz + spheres[sphere].shape.w * surface);
	vec2 clip = clip_of(seen.xy / view.pixel, seen.z);
	gl_Position = vec4(clip, 1e-5 * view.camera.distance, seen.z); // a fixed z is a near plane on both APIs
}
