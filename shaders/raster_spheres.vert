// The scene view's spheres, one instance each, with no vertex buffer. OWN_VARIANT is 0 for impostors: billboards on
// which the fragment shader ray-traces the sphere. It is 1 for icosphere meshes.
#include "scene_camera.glsl"

BUFFER(SPHERES_BUFFER, readonly, GpuSphere spheres[]);
BUFFER(ORDER_BUFFER, readonly, SortEntry order[]);
layout(location = 0) flat out int sphere;
layout(location = 1) out vec3 mesh_point; // on the unit sphere
layout(location = 2) out vec3 barycentric;

// A corner of the bounding rectangle of the sphere's image, with a pixel to spare for its anti-aliased edge.
void emit_billboard_vertex()
{
	sphere = order[INSTANCE_INDEX].sphere;
	mesh_point = barycentric = vec3(0);
	vec3 center = to_view_space(spheres[sphere].shape.xyz);
	float radius = spheres[sphere].shape.w, z2_less_r2 = square(center.z) - square(radius);
	vec2 side = 2 * vec2(quad_corner(VERTEX_INDEX)) - 1;

	// A sphere that is partly behind the camera has an unbounded image, so it gets the whole picture.
	vec2 corner = center.z > -radius ? side * vec2(1, -1) : vec2(0);
	if (center.z > 1.001 * radius) {
		// The slopes x / z and y / z of the planes through the eye that touch the sphere.
		vec2 tangent = (center.xy * center.z + side * radius * sqrt(center.xy * center.xy + z2_less_r2)) / z2_less_r2;
		corner = clamp(to_clip_space(tangent / view.pixel_angle + side, 1.), -1., 1.);
	}
	gl_Position = vec4(corner, 0.5, 1);
}

// Vertices -1 and -2 are the poles. The other ten zigzag round the equator.
vec3 icosahedron_vertex(int index)
{
	if (index < 0)
		return vec3(0, 0, index == -1 ? 1 : -1);
	float phi = (index % 10) * PI / 5;
	return vec3(2 * cos(phi), 2 * sin(phi), index % 2 == 0 ? 1 : -1) / sqrt(5.);
}

// Faces 0 to 9 make a band round the equator, and the rest meet at the poles.
mat3 icosahedron_face(int face)
{
	int first = face % 10, apex = face < 10 ? first + 1 : -1 - first % 2;
	return mat3(icosahedron_vertex(apex), icosahedron_vertex(first), icosahedron_vertex(first + 2));
}

// Each face is cut into `rows` rows of triangles, which point alternately toward its apex and away from it.
void emit_icosphere_vertex()
{
	int rows = 1 << per_frame.subdivision, triangle = VERTEX_INDEX / 3, corner = VERTEX_INDEX % 3;
	int in_face = triangle % (rows * rows), row = int(sqrt(in_face + 0.5)), column = in_face - row * row;
	bool upright = column % 2 == 0;
	// The vertex is `down` rows from the apex, and `along` steps along that row.
	int down = row + int((corner > 0) == upright), along = column / 2 + int(upright ? corner == 2 : corner != 1);

	sphere = INSTANCE_INDEX;
	mesh_point = normalize(icosahedron_face(triangle / (rows * rows)) * vec3(rows - down, down - along, along));
	barycentric = vec3(equal(ivec3(corner), ivec3(0, 1, 2)));
	vec3 in_view = to_view_space(spheres[sphere].shape.xyz + spheres[sphere].shape.w * mesh_point);
	vec2 clip = to_clip_space(in_view.xy / view.pixel_angle, in_view.z);
	gl_Position = vec4(clip, 1e-5 * view.camera.distance, in_view.z); // a fixed z makes a near plane on both APIs
}

void main()
{
	if (OWN_VARIANT == 0)
		emit_billboard_vertex();
	else
		emit_icosphere_vertex();
}
