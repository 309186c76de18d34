// Shades the scene view's spheres: impostors if OWN_VARIANT is 0, and icosphere meshes if it is 1. The rasteriser finds
// the first hit of each light path. Reflections and refractions are then traced as in the lens view, along straight
// lines.
#include "raster.glsl"
#include "sphere_path.glsl"

layout(location = 0) flat in int sphere;
layout(location = 1) in vec3 mesh_point; // on the unit sphere
layout(location = 2) in vec3 barycentric;

const vec3 WIRE_COLOR = vec3(0.35, 0.7, 1);

// Follows the light path from its first hit. `width` is the pixel's width there, in the sphere's radii.
vec3 shade_path(vec3 normal, vec3 incident, float width)
{
	vec3 eye = position_of(view.camera);
	Path path =
	    start_path(incident, width * spheres[sphere].shape.w / distance(surface_point(sphere, normal, eye), eye));
	HitRecord record = empty_hit_record(HIT_SPHERE, Photon(1., 0., 0., 0.));
	record.sphere_hit = SphereHit(sphere, 0., normal, incident);
	while (path.continues) {
		if (HAS(WITH_SECONDARY_RAYS) && path.bounces > 0)
			record = trace_path(path);
		shade_hit(path, record, cone_layers(path, record), blurred_sky_lookup(incident, 0., path.ray.cone), ONE_SAMPLE);
		SOFTWARE_BREAK_IF(!path.continues);
	}
	return path.radiance;
}

// The editor's headlamp shines over the camera's left shoulder. On glass, it lights little but the rim.
vec3 headlamp_light(vec3 normal, vec3 incident)
{
	vec3 to_lamp = normalize(0.6 * view.axes[1].xyz - 0.5 * view.axes[0].xyz - incident);
	float half_lambert = square(0.55 + 0.45 * dot(normal, to_lamp));
	float opacity = is_glass(sphere) ? mix(0.05, 1., square(1 + dot(normal, incident))) : 1.;
	return per_frame.headlamp * spheres[sphere].albedo.rgb * half_lambert * opacity;
}

vec3 shade_sphere(vec3 normal, vec3 incident, float width)
{
	if (spheres[sphere].is_marker != 0) // the hole, drawn black with an amber rim
		return mix(vec3(0.004), 0.8 * AMBER, square(square(1 - saturate(-dot(normal, incident)))));
	vec3 radiance = shade_path(normal, incident, width) + headlamp_light(normal, incident);
	return add_outline(radiance, selection_outline(sphere, normal, incident, width));
}

// Intersects the pixel's ray with the sphere. The edge's coverage follows from how near the ray passes.
void shade_impostor()
{
	Line line = line_from(view.camera, camera_ray(gl_FragCoord.xy));
	vec4 shape = spheres[sphere].shape;
	bool inside = is_inside(position_of(view.camera), shape);
	SphereIntersection crossing = intersect_sphere(line.anchor, line.direction, shape, inside);
	float depth = crossing.along - line.start;
	float width = max(view.pixel_angle * depth * dot(line.direction, view.axes[2].xyz) / shape.w, 1e-9);
	float coverage = inside ? 1. : saturate((1 - crossing.miss / shape.w) / width + 0.5) * min(square(2 / width), 1.);
	if (depth <= 0 || coverage == 0)
		discard;
	vec3 radiance = shade_sphere(crossing.normal, line.direction, width);
	// A partly covered pixel is dimmed to white's level. Brighter light would saturate it and leave the edge jagged.
	float overexposure = max(per_frame.karis_scale * luminance(radiance) - 1, 0.);
	write_fragment(radiance / (1 + overexposure * (1 - coverage)), coverage, depth);
}

// A facet with smooth normals. The wireframe is drawn from its barycentric coordinates.
void shade_mesh()
{
	vec4 shape = spheres[sphere].shape;
	vec3 incident = world_direction(view.camera, camera_ray(gl_FragCoord.xy));
	vec3 normal = is_inside(position_of(view.camera), shape) ? -normalize(mesh_point) : normalize(mesh_point);
	float depth = length(to_view_space(shape.xyz + shape.w * mesh_point));
	vec3 radiance = shade_sphere(normal, incident, max(view.pixel_angle * depth / shape.w, 1e-9));

	vec3 edge_pixels = barycentric / max(fwidth(barycentric), TINY);
	float half_width = max(view.full_height / 1400, 0.4);
	float wire = saturate(half_width + 0.5 - min(edge_pixels.x, min(edge_pixels.y, edge_pixels.z)));
	write_fragment(mix(radiance, WIRE_COLOR, per_frame.wireframe * wire), 1., depth);
}

void main()
{
	if (OWN_VARIANT == 0)
		shade_impostor();
	else
		shade_mesh();
}
