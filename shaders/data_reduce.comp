// Adds their children's sums to one round of patches, or converts the line profile to floats. See data_quadrature.h.
#define ARGS QuadratureArgs
#include "scene_camera.glsl"

#include "data_quadrature.h"

BUFFER(RESULT_BUFFER, writeonly, float results[]); // the line profile's bins, or the total as a FluxSum

shared FluxSum thread_sums[QUADRATURE_THREADS];

FluxSum subtree_sum(int index)
{
	FluxSum sum = patches[index].sum;
	for (int child = 0; child < patches[index].child_count; child++)
		sum = add_sums(sum, patches[patches[index].first_child + child].sum);
	return sum;
}

// One work group sums the whole first round.
void store_total(int thread, int patch_count)
{
	FluxSum sum = FluxSum(vec4(0), vec4(0));
	for (int index = thread; index < patch_count; index += QUADRATURE_THREADS)
		sum = add_sums(sum, subtree_sum(index));
	thread_sums[thread] = sum;
	barrier();
	if (thread > 0)
		return;
	for (int other = 1; other < QUADRATURE_THREADS; other++)
		sum = add_sums(sum, thread_sums[other]);
	total = sum;
	for (int part = 0; part < 4; part++) {
		results[part] = sum.stokes[part];
		results[4 + part] = sum.moment[part];
	}
}

void store_bin(int bin)
{
	float flux = 0;
	for (int word = 0; word < BIN_WORDS; word++)
		flux += ldexp(float(bin_words[BIN_WORDS * bin + word]), 32 * word - BIN_FRACTION_BITS);
	results[bin] = flux;
}

void main()
{
	int thread = int(gl_GlobalInvocationID.x);
	ivec2 range = round_range();
	if (args.kind == INTEGRATE_PROFILE) {
		if (thread < bin_words.length() / BIN_WORDS)
			store_bin(thread);
	} else if (args.round == 0) {
		store_total(thread, range.y);
	} else if (range.x + thread < range.y) {
		int index = range.x + thread;
		patches[index].sum = subtree_sum(index);
		if (args.kind == INTEGRATE_PIXELS && args.round == 1)
			store_pixel(pixel_at(vec2(patches[index].left, patches[index].top)), patches[index].sum.stokes);
	}
}
