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

// The lens view's intermediate results, for one band of the picture. shaders/lens_lattice.glsl has their layouts.
struct Lens {
	Array nodes;
	Texture gbuffer;
	Buffer lists;
	Buffer ring_light;
	CacheKey traced; // the state that the nodes, the G-buffer and the lists of tiles are valid for
};

// A range of each pixel's samples.
struct Samples {
	int first, count;
};

size_t lens_bytes(Size picture); // the most GPU memory that a Lens takes, given gpu_pixels_at_once()

// Averages these samples with the earlier ones in `radiance`. If the rays have not changed, it only shades.
void render_lens(Lens &lens, const GpuScene &gpu_scene, const Radiance &radiance, Samples samples);
// Replaces the straight rays' velocities in `radiance` with lensed ones, if the camera is moving.
void trace_motion(const GpuScene &gpu_scene, const Radiance &radiance);

struct Raster {
	Texture depth;
	Buffer order;
};

void render_raster(Raster &raster, const GpuScene &gpu_scene, const Radiance &radiance, const Camera &camera);
void sort_spheres(const Buffer &spheres, int count, vec3s eye, const Buffer &order); // the farthest first
