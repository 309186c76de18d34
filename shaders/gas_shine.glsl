// The gas for colour: its intensity over the level that shows as bright, and the share of the rest that comes through.
#pragma once

#include "gas_transfer.glsl"
#include "ray_trace.glsl"

THREAD_PER_PIXEL;
BUFFER(GAS_LEVEL_BUFFER, readonly, float level_stops[METERED_VIEWS]);
LAYERED_OUTPUT(RESULT_IMAGE, shine);

float level_here()
{
	float along = min((1 - abs(view.camera.e_r.z)) / METER_STEP, METERED_VIEWS - 1.001);
	return mix(level_stops[int(along)], level_stops[int(along) + 1], fract(along));
}

// z tells apart rays that have an edge between them. The disk's wisps hide what they do on average.
vec4 shine_at(vec2 point)
{
	vec3 aim = camera_ray(point);
	HitRecord end = trace_camera_ray(aim);
	bool veiled = HAS(WITH_TRANSLUCENCY) && end.translucent.w > 0;
	float cover = veiled ? smoothstep(hole.u_outer, hole.u_opaque, 0.5 / length(end.translucent.xy)) : 0.;
	vec2 sum = vec2(0);
	for (int part = 0; part <= int(veiled); part++) {
		Glow glow = glow_at_camera(aim, part == 0 ? end.path_time : end.translucent_time);
		sum += (part == 0 ? 1 - cover : cover) * vec2(min(gas_intensity(glow, -level_here()), 1e4), exp(-glow.depth));
		LAST_ROUND_IF(part == int(veiled));
	}
	return is_in_image(point) ? vec4(sum, end.hit + 4 * (end.hit == HIT_HOLE ? 0 : max(end.order - 2, 0)), 0)
	                          : vec4(0, 1, 0, 0);
}
