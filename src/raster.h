// The scene view: the same world with straight rays, rasterised.
#pragma once

#include "stage.h"

struct Raster {
	Texture depth;
	Buffer order;
};

void render_raster(Raster &raster, const Stage &stage, const Targets &targets, const Settings &settings);
void release_raster(Raster &raster);

// Fills `order` with a Ranked for each of the first `count` balls, the farthest first.
void sort_balls(const Buffer &balls, int count, vec3s eye, const Buffer &order);
