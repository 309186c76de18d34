// Patches of the observer's sky, over which the line profile and the totals are summed.
#include "render_passes.h"

#include <numbers>

Patches cover_source(double distance, Interval radii, int side)
{
	constexpr double BENDING = 3; // more than a ray's impact parameter exceeds its nearest approach by
	double reach = (radii.high + BENDING) / distance;
	Patches patches = {
	    .cell = 1.0 / side,
	    .angles = {std::min(radii.low / distance, 1.0), reach < 0.9 ? std::asin(reach) : std::numbers::pi}};
	for (int y = 0; y < side; y += PATCH_CELLS)
		for (int x = 0; x < side; x += PATCH_CELLS)
			patches.corners.push_back(make_vec2(x * patches.cell, y * patches.cell));
	return patches;
}

PatchArgs patch_args(const Patches &patches, int count)
{
	return {count, to_float(patches.cell), to_float(patches.angles.low), to_float(patches.angles.high)};
}
