// A round of the line profile. It traces each patch's rays, and adds each cell's flux to the bins; but a cell that an
// edge crosses becomes a patch of the next round.
#define ARGS PatchArgs
#include "data_patch.glsl"
#include "data_profile.h"
#include "disk.glsl"
#include "ray_trace.glsl"

BUFFER(RESULT_BUFFER, writeonly, vec2 next_patches[]);
BUFFER(BINS_BUFFER, restrict, ListHead rounds[PROFILE_ROUNDS]; uint words[]);

struct Corner {
	float bin, flux; // the second is for a whole cell, and 0 off the disk
	int signature;
};

shared Corner corners[PROFILE_THREADS];

// Intensity over frequency cubed is invariant, and the line's width shifts too.
Corner corner_at(int index)
{
	vec4 aim = patch_ray(index);
	HitRecord end = trace_camera_ray(aim.xyz);
	float bin = disk_redshift(end.u, end.photon) / args.bin_width, g = bin * args.bin_width;
	if (end.hit != HIT_DISK || bin <= 0 || bin >= args.count)
		return Corner(0., 0., path_signature(end));
	float shine = pow(end.u / (args.emissivity > 0 ? hole.u_inner : hole.u_outer), args.emissivity);
	return Corner(bin, square(g * g) * shine * aim.w * square(args.cell), path_signature(end));
}

void add_to_bin(int bin, float flux)
{
	const int MANTISSA_BITS = 24;
	int exponent;
	uint mantissa = uint(frexp(max(flux, 0.), exponent) * (1 << MANTISSA_BITS)), high, low;
	int place = exponent - MANTISSA_BITS + BIN_FRACTION_BITS;
	umulExtended(mantissa >> clamp(-place, 0, 31), 1u << max(place, 0) % 32, high, low);
	for (int word = max(place, 0) / 32; word < BIN_WORDS && (high | low) != 0; word++, high = 0)
		low = high + uint(atomicAdd(words[BIN_WORDS * bin + word], low) > ~low);
}

// Over half a cell, on which it is linear, g is spread as a tent, from the least corner's through the middle's.
void add_triangle(Corner a, Corner b, Corner c)
{
	float low = min(min(a.bin, b.bin), c.bin), high = max(max(a.bin, b.bin), c.bin);
	float middle = clamp(c.bin, min(a.bin, b.bin), max(a.bin, b.bin));
	float flux = (a.flux + b.flux + c.flux) / 6, below = 0;
	for (int bin = int(low); flux > 0 && bin <= high; bin++) {
		float edge = bin + 1;
		float share = edge >= high    ? 1.
		              : edge < middle ? square(edge - low) / ((middle - low) * (high - low))
		                              : 1 - square(high - edge) / ((high - middle) * (high - low));
		add_to_bin(bin, flux * (share - below));
		below = share;
	}
}

void main()
{
	int thread = int(gl_LocalInvocationID.x), count = rounds[args.cuts].count;
	int index = int(gl_WorkGroupID.x) * PATCHES_IN_GROUP * PATCH_RAYS + thread;
	bool has_ray = thread < PATCHES_IN_GROUP * PATCH_RAYS && index < count * PATCH_RAYS;
	if (has_ray)
		corners[thread] = corner_at(index);
	barrier();
	if (!has_ray || outside(place_in_patch(index), ivec2(PATCH_CELLS)))
		return;

	// Round the cell. Where an edge still crosses it, each corner stands for its quarter.
	Corner own[4] = {corners[thread], corners[thread + 1], corners[thread + PATCH_CELLS + 2],
	                 corners[thread + PATCH_CELLS + 1]};
	bool whole = ivec3(own[1].signature, own[2].signature, own[3].signature) == ivec3(own[0].signature);
	if (!whole && args.cuts + 1 < PROFILE_ROUNDS && count <= MOST_PATCHES_TO_CUT) {
		int next = atomicAdd(rounds[args.cuts + 1].count, 1);
		atomicMax(rounds[args.cuts + 1].groups_x, next / PATCHES_IN_GROUP + 1);
		next_patches[next] = patch_point(index);
	} else if (whole && min(min(own[0].bin, own[1].bin), min(own[2].bin, own[3].bin)) > 0) {
		add_triangle(own[0], own[1], own[2]);
		add_triangle(own[0], own[3], own[2]);
	} else {
		for (int corner = 0; corner < 4; corner++)
			add_to_bin(int(own[corner].bin), own[corner].flux / 4);
	}
}
