// The effects that work on linear light, each in passes of its own.
#pragma once

#include "gpu.h"

// Each reads the picture in textures[0] of `inputs`, and the motion in textures[1]. One that is off has its
// `release` called, and holds no memory.

void add_fog(Bindings inputs, const Texture &sky, const Texture &result);

struct Defocus {
	Texture small, far, near;
};
void defocus(Defocus &buffers, Bindings inputs, double aperture, const Texture &result);

struct MotionBlur {
	Texture rows, tiles, neighbors;
};
void blur_motion(MotionBlur &buffers, Bindings inputs, const Texture &result);

struct Bloom {
	std::vector<Texture> levels; // from half size down
};
struct Glow {
	Texture texture;
	int shrink;
};
Glow spread_bloom(Bloom &bloom, Bindings inputs);

struct Meter {
	Texture zones;
	Buffer adapted; // the result, which stays on the GPU
};
void adapt_exposure(Meter &meter, Bindings inputs);

void release(Defocus &buffers);
void release(MotionBlur &buffers);
void release(Bloom &bloom);
void release(Meter &meter);
