// Traces the gas for the colour picture. Each texel gets the gas's intensity over the metered level, the fraction of
// the background that it lets through, and an edge ID. The first pass takes one ray a pixel. The second,
// GAS_SUPERSAMPLE, takes many for each pixel that an edge or a thin ring crosses.
#include "gas_transfer.glsl"

const int GROUP_PIXELS = GROUP_WIDTH * GROUP_HEIGHT, SUBSAMPLES = 16;
const float EDGE_CONTRAST = 0.06; // a second difference, relative to the intensity, above which a pixel is supersampled

THREAD_PER_PIXEL;
BUFFER(GAS_LEVEL_BUFFER, readonly, float log2_levels[METERED_VIEWS]);
LAYERED_TEXTURE(SOURCE_TEXTURE, first_pass);
LAYERED_OUTPUT(RESULT_IMAGE, result);

shared int edge_count;
shared ivec2 edge_pixels[GROUP_PIXELS];
shared vec2 subsamples[GROUP_PIXELS];

// Interpolates the metered views to the camera's inclination.
float log2_metered_level()
{
	float along = min((1 - abs(view.camera.e_r.z)) / METER_STEP, METERED_VIEWS - 1.001);
	return mix(log2_levels[int(along)], log2_levels[int(along) + 1], fract(along));
}

// The disk's translucent rim hides the gas behind it by its mean alpha.
vec4 trace_gas(vec2 point)
{
	vec3 aim = camera_ray(point);
	HitRecord hit = trace_camera_ray(aim);
	bool crosses_rim = HAS(WITH_TRANSLUCENCY) && hit.translucent.w > 0;
	float alpha = crosses_rim ? smoothstep(hole.u_outer, hole.u_opaque, 0.5 / length(hit.translucent.xy)) : 0.;
	vec2 sum = vec2(0);
	for (int layer = 0; layer <= int(crosses_rim); layer++) {
		Transfer transfer =
		    integrate_gas(view.camera, aim, layer == 0 ? hit.path_time : hit.translucent_time, doppler(aim));
		float intensity = scale_stokes(transfer.stokes, gas.log2_scale - log2_metered_level()).x;
		sum += (layer == 0 ? 1 - alpha : alpha) * vec2(min(intensity, 1e4), exp(-transfer.depth));
		LAST_ROUND_IF(layer == int(crosses_rim));
	}
	int edge_id = hit.hit + 4 * (hit.hit == HIT_HOLE ? 0 : max(hit.order - 2, 0));
	return is_in_image(point) ? vec4(sum, edge_id, 0) : vec4(0, 1, 0, 0);
}

vec4 fetch_first_pass(ivec2 pixel)
{
	return texelFetch(first_pass, ivec3(clamp(pixel, ivec2(0), ivec2(view.width, view.height) - 1), 0), 0);
}

bool is_edge(ivec2 pixel, ivec2 axis)
{
	vec4 center = fetch_first_pass(pixel), before = fetch_first_pass(pixel - axis),
	     after = fetch_first_pass(pixel + axis);
	vec2 curvature = abs(before + after - 2 * center).xy;
	return curvature.x > EDGE_CONTRAST * (center.x + 0.1) || curvature.y > EDGE_CONTRAST ||
	       ((before.z != center.z || after.z != center.z) && center.x > 0.01);
}

// Lists the work group's edge pixels, and copies the others from the first pass.
void find_edges(ivec2 pixel, bool in_picture)
{
	if (gl_LocalInvocationIndex == 0)
		edge_count = 0;
	barrier();
	if (in_picture && (is_edge(pixel, ivec2(1, 0)) || is_edge(pixel, ivec2(0, 1))))
		edge_pixels[atomicAdd(edge_count, 1)] = pixel;
	else if (in_picture)
		imageStore(result, ivec3(pixel, 0), fetch_first_pass(pixel));
	barrier();
}

// Neighbouring threads hold the subsamples of one pixel, and the first of them stores their mean.
void store_mean(ivec2 pixel, vec2 subsample, bool has_ray)
{
	int thread = int(gl_LocalInvocationIndex);
	subsamples[thread] = subsample;
	barrier();
	if (has_ray && thread % SUBSAMPLES == 0) {
		vec2 sum = vec2(0);
		for (int other = 0; other < SUBSAMPLES; other++)
			sum += subsamples[thread + other];
		imageStore(result, ivec3(pixel, 0), vec4(sum / SUBSAMPLES, 0, 0));
	}
	barrier();
}

// In the second pass the work group shares out the rays of its edge pixels, so that no thread waits on another's.
void main()
{
	const bool SUPERSAMPLES = OWN_VARIANT == GAS_SUPERSAMPLE;
	ivec2 pixel = THIS_PIXEL;
	bool has_ray = !outside(pixel, ivec2(view.width, view.height));
	vec2 offset = vec2(0.5);
	if (SUPERSAMPLES)
		find_edges(pixel, has_ray);
	for (int first = 0; first < (SUPERSAMPLES ? edge_count * SUBSAMPLES : 1); first += GROUP_PIXELS) {
		if (SUPERSAMPLES) {
			int ray = first + int(gl_LocalInvocationIndex);
			has_ray = ray / SUBSAMPLES < edge_count;
			pixel = edge_pixels[ray / SUBSAMPLES];
			offset = (vec2(ray % SUBSAMPLES, ray * 7 % SUBSAMPLES) + 0.5) / SUBSAMPLES; // a rank-1 lattice
		}
		vec4 traced = has_ray ? trace_gas(pixel + offset) : vec4(0);
		if (SUPERSAMPLES)
			store_mean(pixel, traced.xy, has_ray);
		else if (has_ray)
			imageStore(result, ivec3(pixel, 0), traced);
		LAST_ROUND_IF(!SUPERSAMPLES);
	}
}
