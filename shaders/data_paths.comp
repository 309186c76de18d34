// The whole path of the ray through each of some points of the picture, on the same steps as the channels take.
#define ARGS PathArgs
#include "ray_trace.glsl"

const float SPACING = 0.08; // radians round the hole, or e-folds of r
const int STRAIGHT_POINTS = 32;

THREADS(PATH_THREADS);
BUFFER(POINTS_BUFFER, readonly, vec2 points[]);
BUFFER(RESULT_BUFFER, writeonly, vec4 paths[]);

int first = int(gl_GlobalInvocationID.x) * (PATH_POINTS + 1), count = 0;

// When there is no more room, each replaces the last, so the end is always kept.
void add_point(vec3 position, float delay)
{
	count = min(count + 1, PATH_POINTS);
	paths[first + count] = vec4(position, delay);
}

void follow_straight(vec3 aim, HitRecord end)
{
	Line line = line_from(view.camera, aim);
	float last = end.hit == HIT_SPHERE ? end.path_time : sqrt(square(args.farthest) - length2(line.anchor));
	for (int point = 0; point <= STRAIGHT_POINTS; point++) {
		float along = mix(line.start, last, float(point) / STRAIGHT_POINTS);
		add_point(line.anchor + along * line.direction, along - line.start - view.camera.distance);
	}
}

void follow_curved(vec3 aim, HitRecord end)
{
	Ray ray = launch_ray(view.camera, aim);
	CoordinateTime clock = start_coordinate_time(ray);
	float swept = 0, u_last = end.hit == HIT_SKY ? 0.5 / args.farthest : hole.u_lost;
	bool ended = end.path_time == 0;
	expand_series(ray);
	add_point(view.camera.distance * direction_at(ray, 0.), -view.camera.distance);
	for (int steps = 0; steps < MAX_STEPS && !ended; steps++) {
		float h = step_length(ray), u = y_at(ray, h).w, reach = min(h, end.path_time - swept);
		ended = swept + h >= end.path_time;
		if (end.hit == HIT_SKY ? u <= u_last : end.hit == HIT_HOLE && is_lost(u, u - ray.term[0].w))
			reach = ray.term[0].w < hole.u_lost ? time_at(ray, U, u_last, u, h) : 0., ended = true;
		for (float t = 0; t < reach;) {
			vec4 y = y_at(ray, t);
			float pace = max(abs(slope_at(ray, t).w / y.w), 1 + abs(psi_rate(ray, min(y.w, hole.u_lost))));
			t += (reach - t) / ceil((reach - t) * pace / SPACING);
			t = t > 0.9999 * reach || count == PATH_POINTS ? reach : t;
			bool is_last = ended && t == reach;
			u = is_last && end.hit == HIT_DISK ? end.u : is_last && end.hit == HIT_SKY ? u_last : y_at(ray, t).w;
			CoordinateTime there = clock;
			advance_coordinate_time(ray, there, t);
			add_point(0.5 / u * direction_at(ray, t) * vec3(1, 1, !(is_last && end.hit == HIT_DISK)),
			          time_delay(there, u));
		}
		advance_coordinate_time(ray, clock, h);
		advance(ray, h, psi_at(ray, h));
		expand_series(ray);
		swept += h;
	}
}

void main()
{
	if (int(gl_GlobalInvocationID.x) >= args.count)
		return;
	vec2 point = points[gl_GlobalInvocationID.x];
	vec3 aim = camera_ray(point);
	HitRecord end = trace_camera_ray(aim);
	if (is_in_image(point) && HAS(WITH_HOLE))
		follow_curved(aim, end);
	else if (is_in_image(point))
		follow_straight(aim, end);
	paths[first] = vec4(count, end.hit, 0, 0);
}
