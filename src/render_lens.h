// The lens view and the scene view: state and entry points of their passes.
#pragma once

#include "render.h"

// All that a pass's result can depend on. While the part that it reads stays the same, it need not run again.
struct CacheKey {
	SceneUniforms world;
	int variant; // the WITH_ bits that the scene needs
	int spheres_version, sky_version;
	bool operator==(const CacheKey &) const = default;
};

struct GpuScene;
struct Radiance;

struct Lens {
	Array nodes;
	Buffer lists, pool, veils, ring;
	CacheKey traced, ring_lit;
};

struct Samples {
	int first, count;
};

// Averages these samples with those before them. If the rays have not changed, it only shades.
void render_lens(Lens &lens, const GpuScene &gpu_scene, const Radiance &radiance, Samples samples);
void trace_motion(const GpuScene &gpu_scene, const Radiance &radiance);
void release_lens(Lens &lens);

struct Raster {
	Texture depth;
	Buffer order;
};

void render_raster(Raster &raster, const GpuScene &gpu_scene, const Radiance &radiance, const Camera &camera);
void release_raster(Raster &raster);
void sort_spheres(const Buffer &spheres, int count, vec3s eye, const Buffer &order); // the farthest first
