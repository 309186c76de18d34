// The lens view's colour. A coarse lattice of rays is traced first. Where it is smooth the pixels' rays are
// interpolated from it; the rough cells are traced in full.
#pragma once

#include "stage.h"

struct Lens {
	Texture nodes;
	Buffer lists, pool;
	StageState traced;
	int samples_traced;
};

struct Samples {
	int first, count;
};

// Averages these samples with those before them. If the rays have not changed, it only shades.
void render_lens(Lens &lens, const Stage &stage, const Targets &targets, Samples samples);
void release_lens(Lens &lens);
