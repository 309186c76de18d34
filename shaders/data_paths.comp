// Records the whole light path through each of a list of points of the picture, for --rays and the editor's diagram.
// It takes the same steps as the data channels do.
#define ARGS PathArgs
#include "ray_trace.glsl"

const float SPACING = 0.08; // between points: radians round the hole, or e-folds of r
const int STRAIGHT_POINTS = 32;

THREADS(PATH_THREADS);
BUFFER(POINTS_BUFFER, readonly, vec2 points[]);
BUFFER(RESULT_BUFFER, writeonly, vec4 paths[]);

int header_index = int(gl_GlobalInvocationID.x) * (PATH_POINTS + 1), count = 0;

// Once the path is full, each new point replaces the last, so the end point is always kept.
void add_point(vec3 position, float delay)
{
	count = min(count + 1, PATH_POINTS);
	paths[header_index + count] = vec4(position, delay);
}

void record_straight_path(vec3 local_dir, HitRecord hit)
{
	Line line = line_from(view.camera, local_dir);
	float last = hit.hit == HIT_SPHERE ? hit.path_time : sqrt(square(args.farthest) - length2(line.anchor));
	for (int point = 0; point <= STRAIGHT_POINTS; point++) {
		float along = mix(line.start, last, float(point) / STRAIGHT_POINTS);
		add_point(line.anchor + along * line.direction, along - line.start - view.camera.distance);
	}
}

// Traces the ray again up to its known hit, with points along each Taylor step. The state is y = (direction, u), where
// u = M / r, and t is scaled Mino time. A ray that escapes ends at args.farthest, and a captured one at u_capture.
void record_geodesic(vec3 local_dir, HitRecord hit)
{
	Ray ray = launch_ray(view.camera, local_dir);
	CoordinateTime clock = start_coordinate_time(ray);
	float elapsed = 0, u_last = hit.hit == HIT_SKY ? 0.5 / args.farthest : hole.u_capture;
	bool ended = hit.path_time == 0;
	expand_series(ray);
	add_point(view.camera.distance * direction_at(ray, 0.), -view.camera.distance);
	for (int steps = 0; steps < MAX_STEPS && !ended; steps++) {
		float h = step_length(ray), u = y_at(ray, h).w, reach = min(h, hit.path_time - elapsed);
		ended = elapsed + h >= hit.path_time;
		if (hit.hit == HIT_SKY ? u <= u_last : hit.hit == HIT_HOLE && is_captured(u, u - ray.term[0].w)) {
			// The step passes u_last, and is cut there. One that begins already captured adds nothing.
			reach = ray.term[0].w < hole.u_capture ? solve_for_time(ray, U, u_last, u, h) : 0.;
			ended = true;
		}
		for (float t = 0; t < reach;) {
			vec4 y = y_at(ray, t);
			float rate = max(abs(derivative_at(ray, t).w / y.w), 1 + abs(psi_rate(ray, min(y.w, hole.u_capture))));
			t += (reach - t) / ceil((reach - t) * rate / SPACING);
			t = t > 0.9999 * reach || count == PATH_POINTS ? reach : t; // so that rounding leaves no sliver of a step
			bool is_last = ended && t == reach;
			// The last point takes the hit's exact radius, and on the disk it has z = 0.
			u = is_last && hit.hit == HIT_DISK ? hit.u : is_last && hit.hit == HIT_SKY ? u_last : y_at(ray, t).w;
			CoordinateTime at_point = clock;
			advance_coordinate_time(ray, at_point, t);
			add_point(0.5 / u * direction_at(ray, t) * vec3(1, 1, !(is_last && hit.hit == HIT_DISK)),
			          time_delay(at_point, u));
		}
		advance_coordinate_time(ray, clock, h);
		advance(ray, h, psi_at(ray, h));
		expand_series(ray);
		elapsed += h;
	}
}

void main()
{
	if (int(gl_GlobalInvocationID.x) >= args.count)
		return;
	vec2 point = points[gl_GlobalInvocationID.x];
	vec3 local_dir = camera_ray(point);
	HitRecord hit = trace_camera_ray(local_dir);
	if (is_in_image(point) && HAS(WITH_HOLE))
		record_geodesic(local_dir, hit);
	else if (is_in_image(point))
		record_straight_path(local_dir, hit);
	paths[header_index] = vec4(count, hit.hit, 0, 0);
}
