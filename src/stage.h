// The scene on the GPU: what the lens and raster passes both read.
#pragma once

#include "describe.h"
#include "sky.h"

// What a pass's result depends on. While it stays the same, the pass need not run again.
struct StageState {
	World world;
	int variant; // the WITH_ bits that the scene needs
	int spheres_version, sky_version;
	bool operator==(const StageState &) const = default;
};

struct Stage {
	StageState state;
	StageState probed; // as the probes saw it, less all that they cannot see
	std::vector<Sphere> spheres;
	Sky sky;
	Buffer uniforms, balls, probes, next_probes;
	Texture bvh, blackbody, noise, brdf;
};

// What either pass draws: radiance, and velocity and depth if an effect needs them.
struct Targets {
	Texture color, motion;
};

constexpr int GEOMETRY_BITS = WITH_HOLE | WITH_SPHERES; // the variant of a shader that only traces

SkyRequest sky_request(const Scene &scene);
void set_stage(Stage &stage, const Scene &scene, const Shot &shot);
void light_stage(Stage &stage);              // makes what only colour needs: the tables and the probes
StageState rays_of(const StageState &state); // less all that does not aim, bend or stop a ray
Bindings stage_bindings(const Stage &stage);
void release_stage(Stage &stage);
