// Where a ray, straight or curved, first meets a sphere.
#pragma once

#include "ray_geodesic.glsl"

ARRAY(BVH_ARRAY, bvh_nodes);

BvhNode box_at(int node)
{
	return BvhNode(ENTRY(bvh_nodes, 2 * node), ENTRY(bvh_nodes, 2 * node + 1));
}

// With THICK_RAYS, a ray counts as touching any sphere within thickness + flare r of it.
struct Search {
	vec3 origin;
	int ignored; // a light probe looks out through its own sphere
	float thickness, flare;
};

struct SphereHit {
	int sphere; // -1 for none
	float t;
	vec3 normal, heading;
};

struct Segment {
	Line line;
	float end, margin;
	vec3 inverse;
};

Segment segment_of(Line line, float end, float margin)
{
	vec3 nonzero = mix(line.direction, vec3(1e-20), lessThan(abs(line.direction), vec3(1e-20)));
	return Segment(line, end, margin, 1 / nonzero);
}

// Walks the tree from `node` to the next sphere that comes within the margin, and returns it, or -1.
int next_near(Segment segment, Search search, inout int node, out vec4 shape)
{
	int found = -1;
	while (found < 0 && node < bvh.node_count) {
		BvhNode box = box_at(node);
		vec3 offset = box.center.xyz - segment.line.anchor, extent = box.extent.xyz + segment.margin;
		if (HAS(THICK_RAYS))
			extent += search.thickness + search.flare * (length(box.center.xyz) + length(box.extent.xyz));
		vec3 middle = offset * segment.inverse, reach = extent * abs(segment.inverse);
		vec3 enter = middle - reach, leave = middle + reach;
		bool crossed = max(max(enter.x, enter.y), max(enter.z, segment.line.start)) <=
		               min(min(leave.x, leave.y), min(leave.z, segment.end));
		node = crossed ? node + 1 : int(box.center.w);
		if (crossed && box.extent.w >= 0 && int(box.extent.w) != search.ignored &&
		    length2(cross(offset, segment.line.direction)) <= square(extent.x))
			found = int(box.extent.w);
		shape = vec4(box.center.xyz, box.extent.x);
		LAST_ROUND_IF(found >= 0 || node >= bvh.node_count);
	}
	return found;
}

// Where a line meets a sphere's surface, or else passes nearest. From inside, that is on the way out.
struct Crossing {
	float along, miss;
	vec3 normal; // facing the ray
};

Crossing cross_sphere(vec3 point, vec3 direction, vec4 shape, bool from_inside)
{
	float nearest = dot(shape.xyz - point, direction), side = from_inside ? -1. : 1.;
	vec3 aside = point - shape.xyz + nearest * direction;
	float half_chord = side * sqrt(max(square(shape.w) - length2(aside), 0.));
	return Crossing(nearest - half_chord, length(aside), side * normalize(aside - half_chord * direction));
}

bool is_inside(vec3 position, vec4 shape)
{
	return length2(position - shape.xyz) < square(shape.w);
}

SphereHit search_line(Line line, Search search)
{
	SphereHit contact = SphereHit(-1, 1e9, vec3(0), line.direction);
	Segment segment = segment_of(line, contact.t, 0.);
	vec4 shape;
	for (int node = 0, sphere; (sphere = next_near(segment, search, node, shape)) >= 0;) {
		Crossing crossing = cross_sphere(line.anchor, line.direction, shape, is_inside(search.origin, shape));
		if (HAS(THICK_RAYS))
			return SphereHit(sphere, 0., vec3(0), vec3(0));
		if (crossing.miss <= shape.w && crossing.along > line.start && crossing.along < contact.t) {
			contact = SphereHit(sphere, crossing.along, crossing.normal, line.direction);
			segment.end = contact.t;
		}
	}
	return contact;
}

// Newton's method on the curve itself: meet the sphere along the tangent, go to that time, and repeat.
void refine(Ray ray, inout SphereHit contact, int sphere, vec4 shape, bool from_inside, Point point, float first,
            float last)
{
	float t = first, wanted;
	for (int newton = 0;; newton++) {
		float speed = length(point.velocity);
		Crossing crossing = cross_sphere(point.position, point.velocity / speed, shape, from_inside);
		float linear = crossing.along / speed;
		wanted = t + linear / max(1 - linear * point.growth, 0.1); // exact if n and u were linear in time
		float next = clamp(wanted, first, last), overlap = 1e-3 * (last - first);
		if (newton == 5 || abs(next - t) < 0.1 * overlap) {
			if (crossing.miss <= shape.w && abs(wanted - next) <= overlap && wanted < contact.t)
				contact = SphereHit(sphere, next, crossing.normal, point.velocity / speed);
			return;
		}
		t = next;
		point = point_at(ray, t);
	}
}

// The chord between two points, with a margin that holds the whole curve between them.
Segment chord_between(Point first, Point last)
{
	vec3 span = last.position - first.position;
	float size = max(length(span), TINY);
	vec3 direction = span / size;
	vec3 leaving = normalize(first.velocity), arriving = normalize(last.velocity);
	vec3 out_of = leaving - direction * dot(leaving, direction), into = direction * dot(arriving, direction) - arriving;
	// A cubic with these tangents bows by (out_of + into) / 8 at its middle. The chord is moved half way there.
	vec3 bow = size * (out_of + into) / 16;
	float beyond_cubic = 0.25 * (length2(leaving - direction) + length2(arriving - direction));
	float margin = 1.25 * length(bow) + size * (0.14 * length(out_of - into) + beyond_cubic);
	float rounding = 1e-6 * length(first.position);
	return segment_of(Line(first.position + bow, direction, 0.), size, margin + rounding);
}

// Searches this step of the geodesic up to time h, chord by chord. In each, r at most halves or doubles, and the
// ray goes less than a radian round the hole.
SphereHit search_curve(Ray ray, float h, Search search)
{
	SphereHit contact = SphereHit(-1, h, vec3(0), vec3(0));
	Point first = point_at(ray, 0.);
	float t = 0, u = ray.term[0].w;
	while (t < h && contact.sphere < 0 && (u > bvh.u_farthest || first.growth > 0)) {
		float change = first.growth > 0 ? max(u, bvh.u_farthest / 2) : u / 2;
		float turning = 0.7 / max(1., 0.5 + abs(psi_rate(ray, HAS(INGOING) ? min(u, hole.u_lost) : u)));
		float next = min(t + min(change / abs(first.growth * u), turning), h), next_u = y_at(ray, next).w;
		if (next_u <= 0)
			break;
		Point last = point_at(ray, next);
		Segment chord = chord_between(first, last);
		vec4 shape;
		int node = max(u, next_u) > bvh.u_farthest ? 0 : bvh.node_count;
		for (int sphere; (sphere = next_near(chord, search, node, shape)) >= 0;) {
			if (HAS(THICK_RAYS))
				return SphereHit(sphere, t, vec3(0), vec3(0));
			refine(ray, contact, sphere, shape, is_inside(search.origin, shape), first, t, next);
			LAST_ROUND_IF(node >= bvh.node_count);
		}
		first = last, t = next, u = next_u;
		LAST_ROUND_IF(t >= h || contact.sphere >= 0);
	}
	return contact;
}
