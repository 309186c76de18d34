// Finds where a straight or curved ray first hits a sphere, by stackless traversal of the BVH that src/render_bvh.cpp
// builds. A curved ray is cut into chords, each with a margin that encloses the curve. A chord finds candidate spheres,
// and Newton's method on the curve itself finds the hit.
#pragma once

#include "ray_geodesic.glsl"

TEXTURE(BVH_TEXTURE, bvh_nodes); // software drivers read a texture faster than a buffer, and GPUs about as fast

BvhNode load_bvh_node(int node)
{
	ivec2 texel = ivec2(2 * (uint(node) % BVH_ROW), uint(node) / BVH_ROW);
	return BvhNode(texelFetch(bvh_nodes, texel, 0), texelFetch(bvh_nodes, texel + ivec2(1, 0), 0));
}

// Options of a search for spheres. With CONE_TRACING, a ray hits any sphere that comes within thickness + cone_angle r
// of it.
struct SphereQuery {
	vec3 origin;      // of the ray. A sphere that contains it is hit from inside
	int ignored;      // the sphere that the ray starts on, or -1
	float thickness;  // in r_s
	float cone_angle; // in radians
};

struct SphereHit {
	int sphere;    // -1 for none
	float t;       // the ray's parameter at the hit
	vec3 normal;   // facing the ray
	vec3 incident; // the ray's unit tangent
};

const SphereHit NO_SPHERE_HIT = SphereHit(-1, 0., vec3(0), vec3(0));

// A piece of a line, thickened by a margin.
struct Segment {
	Line line;
	float end, margin;
	vec3 inverse; // the reciprocal of the direction, for the slab test
};

Segment make_segment(Line line, float end, float margin)
{
	vec3 nonzero = mix(line.direction, vec3(1e-20), lessThan(abs(line.direction), vec3(1e-20)));
	return Segment(line, end, margin, 1 / nonzero);
}

// Resumes a traversal at `node`, and returns the next leaf whose sphere comes within the margin, or -1. `shape` is
// set to that sphere's centre and radius.
int next_candidate(Segment segment, SphereQuery search, inout int node, out vec4 shape)
{
	int leaf = -1;
	while (leaf < 0 && node < bvh.node_count) {
		BvhNode box = load_bvh_node(node);
		vec3 offset = box.center.xyz - segment.line.anchor, extent = box.extent.xyz + segment.margin;
		if (HAS(CONE_TRACING))
			extent += search.thickness + search.cone_angle * (length(box.center.xyz) + length(box.extent.xyz));
		vec3 middle = offset * segment.inverse, reach = extent * abs(segment.inverse);
		vec3 enter = middle - reach, leave = middle + reach;
		bool crossed = max(max(enter.x, enter.y), max(enter.z, segment.line.start)) <=
		               min(min(leave.x, leave.y), min(leave.z, segment.end));
		if (crossed && box.extent.w >= 0 && int(box.extent.w) != search.ignored &&
		    length2(cross(offset, segment.line.direction)) <= square(extent.x))
			leaf = node;
		node = crossed ? node + 1 : int(box.center.w);
		shape = vec4(box.center.xyz, box.extent.x);
		SOFTWARE_BREAK_IF(leaf >= 0 || node >= bvh.node_count);
	}
	return leaf;
}

// Where a line meets a sphere's surface or, if it misses, passes nearest.
struct SphereIntersection {
	float along; // distance along the line
	float miss;  // distance from the line to the sphere's centre
	vec3 normal; // facing the ray
};

// `shape` is the sphere's centre and radius.
SphereIntersection intersect_sphere(vec3 point, vec3 direction, vec4 shape, bool from_inside)
{
	float nearest = dot(shape.xyz - point, direction), side = from_inside ? -1. : 1.;
	vec3 aside = point - shape.xyz + nearest * direction;
	float half_chord = side * sqrt(max(square(shape.w) - length2(aside), 0.));
	return SphereIntersection(nearest - half_chord, length(aside), side * normalize(aside - half_chord * direction));
}

bool is_inside(vec3 position, vec4 shape)
{
	return length2(position - shape.xyz) < square(shape.w);
}

// The searches below keep only a leaf and a parameter, to save registers. This fills in the rest, given a point of
// the ray's tangent at the hit.
SphereHit complete_sphere_hit(int leaf, float t, vec3 point, vec3 incident, SphereQuery search)
{
	BvhNode box = load_bvh_node(leaf);
	vec4 shape = vec4(box.center.xyz, box.extent.x);
	return SphereHit(int(box.extent.w), t,
	                 intersect_sphere(point, incident, shape, is_inside(search.origin, shape)).normal, incident);
}

// Returns the leaf of the first sphere that a line hits before t, and lowers t to the hit. Returns -1 for none.
int search_line(Line line, inout float t, SphereQuery search)
{
	Segment segment = make_segment(line, t, 0.);
	int hit = -1, node = 0;
	while (node < bvh.node_count) {
		vec4 shape;
		int leaf = next_candidate(segment, search, node, shape);
		if (HAS(CONE_TRACING))
			return leaf;
		SphereIntersection crossing =
		    intersect_sphere(line.anchor, line.direction, shape, is_inside(search.origin, shape));
		if (leaf >= 0 && crossing.miss <= shape.w && crossing.along > line.start && crossing.along < segment.end) {
			hit = leaf;
			segment.end = crossing.along;
		}
		SOFTWARE_BREAK_IF(node >= bvh.node_count);
	}
	t = segment.end;
	return hit;
}

// Returns the t between `first` and `last` at which the curve hits a sphere, or HUGE. Each round of Newton's method
// intersects the tangent with the sphere.
float intersect_curve(Ray ray, vec4 shape, bool from_inside, float first, float last)
{
	const int MAX_ROUNDS = 6;
	float t = first, overlap = 1e-3 * (last - first); // chords overlap, so that no hit falls between two
	for (int round = 1;; round++) {
		Point point = point_at(ray, t);
		float speed = length(point.velocity);
		SphereIntersection crossing = intersect_sphere(point.position, point.velocity / speed, shape, from_inside);
		float linear = crossing.along / speed;
		float root = t + linear / max(1 - linear * point.log_u_rate, 0.1); // exact if n and u were linear in t
		float next = clamp(root, first, last);
		if (round == MAX_ROUNDS || abs(next - t) < 0.1 * overlap)
			return crossing.miss <= shape.w && abs(root - next) <= overlap ? next : HUGE;
		t = next;
	}
}

// The chord between two points, with a margin that encloses the whole curve between them.
Segment chord_between(Point first, Point last)
{
	vec3 span = last.position - first.position;
	float size = max(length(span), TINY);
	vec3 direction = span / size;
	vec3 leaving = normalize(first.velocity), arriving = normalize(last.velocity);
	// The slopes are the tangents' parts across the chord, both pointing to the side where the curve bulges.
	vec3 first_slope = leaving - direction * dot(leaving, direction);
	vec3 last_slope = direction * dot(arriving, direction) - arriving;
	// A cubic with these slopes bows by an eighth of their sum at its middle. The chord is moved half way there.
	vec3 bow = size * (first_slope + last_slope) / 16;
	float beyond_cubic = 0.25 * (length2(leaving - direction) + length2(arriving - direction));
	float margin = 1.25 * length(bow) + size * (0.14 * length(first_slope - last_slope) + beyond_cubic);
	float rounding = 1e-6 * length(first.position);
	return make_segment(Line(first.position + bow, direction, 0.), size, margin + rounding);
}

// Returns the leaf of the first sphere that the current step hits before t = h, and lowers h to the hit. Returns -1 for
// none. Along one chord, r at most halves or doubles, and the ray goes less than a radian round the hole.
int search_curve(Ray ray, inout float h, SphereQuery search)
{
	Point first = start_point(ray);
	float t = 0, u = ray.term[0].w;
	int hit = -1;
	while (t < h && hit < 0 && (u > bvh.u_farthest || first.log_u_rate > 0)) {
		float max_u_change = first.log_u_rate > 0 ? max(u, bvh.u_farthest / 2) : u / 2;
		float max_turn_time = 0.7 / max(1., 0.5 + abs(psi_rate(ray, HAS(INGOING) ? min(u, hole.u_capture) : u)));
		float next = min(t + min(max_u_change / abs(first.log_u_rate * u), max_turn_time), h);
		float next_u = y_at(ray, next).w;
		if (next_u <= 0)
			break;
		Point last = point_at(ray, next);
		Segment chord = chord_between(first, last);
		int node = max(u, next_u) > bvh.u_farthest ? 0 : bvh.node_count; // skips a chord outside all the spheres
		while (node < bvh.node_count) {
			vec4 shape;
			int leaf = next_candidate(chord, search, node, shape);
			if (leaf < 0)
				break;
			float root = HAS(CONE_TRACING) ? t : intersect_curve(ray, shape, is_inside(search.origin, shape), t, next);
			if (root <= h) {
				hit = leaf;
				h = root;
			}
			if (HAS(CONE_TRACING))
				break;
			SOFTWARE_BREAK_IF(node >= bvh.node_count);
		}
		first = last;
		t = next;
		u = next_u;
		SOFTWARE_BREAK_IF(t >= h || hit >= 0);
	}
	return hit;
}
