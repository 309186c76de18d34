// Traces the gas for the colour picture. A texel holds its intensity over the level from gas_meter.comp, its
// transmittance and, in the lattice, an edge ID. The first pass traces that lattice, with a node at every args.stride
// pixels. The second interpolates it, and supersamples each pixel that an edge or a thin ring may cross.
#define ARGS GasArgs
#include "gas_transfer.glsl"

const int GROUP_PIXELS = GROUP_WIDTH * GROUP_HEIGHT;
const float MAX_INTENSITY = 1e4;  // over the metered level; it fits a half float
const float EDGE_CONTRAST = 0.06; // a second difference, relative to the intensity, above which a pixel is supersampled

THREAD_PER_PIXEL;
BUFFER(GAS_LEVEL_BUFFER, readonly, float log2_levels[METERED_VIEWS]);
LAYERED_TEXTURE(SOURCE_TEXTURE, lattice);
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

// The disk's translucent rim hides the gas behind it by its mean alpha. So a ray that crosses the rim is integrated
// twice: as far as its hit in layer 0, and as far as the rim in layer 1.
vec4 trace_gas(vec2 point)
{
	vec3 local_dir = camera_ray(point);
	HitRecord hit = trace_camera_ray(local_dir);
	bool crosses_rim = HAS(WITH_TRANSLUCENCY) && hit.translucent.w > 0;
	float alpha = crosses_rim ? smoothstep(hole.u_outer, hole.u_opaque, 0.5 / length(hit.translucent.xy)) : 0.;
	vec2 sum = vec2(0);
	for (int layer = 0; layer <= int(crosses_rim); layer++) {
		Transfer transfer = integrate_gas(view.camera, local_dir, layer == 0 ? hit.path_time : hit.translucent_time,
		                                  doppler(local_dir));
		float intensity = scale_stokes(transfer.stokes, gas.log2_scale - log2_metered_level()).x;
		sum += (layer == 0 ? 1 - alpha : alpha) * vec2(min(intensity, MAX_INTENSITY), exp(-transfer.depth));
		SOFTWARE_BREAK_IF(layer == int(crosses_rim));
	}
	// The ID changes with the kind of hit, and with each crossing of the disk's plane after the second.
	int edge_id = hit.hit + 4 * (hit.hit == HIT_HOLE ? 0 : max(hit.order - 2, 0));
	return is_in_image(point) ? vec4(sum, edge_id, 0) : vec4(0, 1, 0, 0);
}

// The node at pixel (0, 0). The lattice has a margin, and is fixed to the full picture so that bands of it agree.
vec2 lattice_origin()
{
	return vec2(1, 1 + float(args.top % args.stride) / args.stride);
}

// Interpolates quadratically about the node nearest the pixel. Returns false if the gas varies too fast there.
bool interpolate_lattice(ivec2 pixel, out vec2 value)
{
	vec2 point = lattice_origin() + vec2(pixel) / args.stride;
	ivec3 node = ivec3(point + 0.5, 0);
	vec3 center = texelFetch(lattice, node, 0).xyz;
	bool is_edge = false;
	value = center.xy;
	for (int axis = 0; axis < 2; axis++) {
		ivec3 along = ivec3(1 - axis, axis, 0);
		vec3 before = texelFetch(lattice, node - along, 0).xyz, after = texelFetch(lattice, node + along, 0).xyz;
		vec2 curvature = (before + after - 2 * center).xy;
		float offset = point[axis] - node[axis];
		value += offset / 2 * ((after - before).xy + offset * curvature);
		is_edge = is_edge || abs(curvature.x) > EDGE_CONTRAST * (center.x + 0.1) || abs(curvature.y) > EDGE_CONTRAST ||
		          ((before.z != center.z || after.z != center.z) && center.x > 0.01);
	}
	value = max(value, 0.);
	return !is_edge;
}

// Interpolates the work group's smooth pixels, and lists the others to be traced. With a node at every pixel and one
// subsample, the lattice is already the result, so none is listed.
void find_edges(ivec2 pixel, bool in_picture)
{
	if (gl_LocalInvocationIndex == 0)
		edge_count = 0;
	barrier();
	vec2 value;
	if (in_picture && !interpolate_lattice(pixel, value) && args.stride * args.subsamples > 1)
		edge_pixels[atomicAdd(edge_count, 1)] = pixel;
	else if (in_picture)
		imageStore(result, ivec3(pixel, 0), vec4(value, 0, 0));
	barrier();
}

// Neighbouring threads hold the subsamples of one pixel, and the first of them stores their mean.
void store_mean(ivec2 pixel, vec2 subsample, bool has_ray)
{
	int thread = int(gl_LocalInvocationIndex);
	subsamples[thread] = subsample;
	barrier();
	if (has_ray && thread % args.subsamples == 0) {
		vec2 sum = vec2(0);
		for (int other = 0; other < args.subsamples; other++)
			sum += subsamples[thread + other];
		imageStore(result, ivec3(pixel, 0), vec4(sum / args.subsamples, 0, 0));
	}
	barrier();
}

// In the second pass the work group shares out the rays of its edge pixels, so that no thread waits on another's.
void main()
{
	bool is_second_pass = args.subsamples > 0;
	ivec2 pixel = THIS_PIXEL;
	bool has_ray = !out_of_bounds(pixel, imageSize(result).xy);
	vec2 point = (pixel - lattice_origin()) * args.stride + 0.5;
	if (is_second_pass)
		find_edges(pixel, has_ray);
	int count = args.subsamples, rays = is_second_pass ? edge_count * count : 1;
	for (int first = 0; first < rays; first += GROUP_PIXELS) {
		if (is_second_pass) {
			int ray = first + int(gl_LocalInvocationIndex);
			has_ray = ray < rays;
			pixel = edge_pixels[ray / count];
			int sample_index = ray % count; // of a Hammersley set
			point = pixel + vec2(float(sample_index) / count, ldexp(float(bitfieldReverse(uint(sample_index))), -32)) +
			        0.5 / count;
		}
		vec4 traced = has_ray ? trace_gas(point) : vec4(0);
		if (is_second_pass)
			store_mean(pixel, traced.xy, has_ray);
		else if (has_ray)
			imageStore(result, ivec3(pixel, 0), traced);
		SOFTWARE_BREAK_IF(first + GROUP_PIXELS >= rays);
	}
}
