// What the render layer keeps to itself: the gpu_scene, and the passes that draw it.
#pragma once

#include "render_lens.h"
#include "render_post.h"
#include "render_sky.h"

// The scene in the terms of shaders/scene_world.h.
SceneUniforms describe_world(const Scene &scene, const RenderRequest &request); // but for the skies' gains
bool is_polished(const Sphere &sphere);                                         // enough to trace its reflections
std::vector<GpuSphere> describe_spheres(const Scene &scene);                    // the last is the hole's marker
std::vector<BvhNode> build_bvh(const std::vector<Sphere> &spheres);
Gas describe_gas(const Settings &settings, const RenderRequest &request);
double beam_in_pixels(const Settings &settings, const RenderRequest &request); // its Gaussian's width
bool shows_no_light(const Settings &settings); // but a term such as a normal, which no effect should touch

std::vector<float4> heat_table(double peak, double glow); // two rows of black bodies, evenly spaced in log temperature

// The gpu_scene: the scene on the GPU, as every pass reads it.

struct GpuScene {
	CacheKey state;
	CacheKey lit; // as the light probes saw it, less all that they cannot see
	std::vector<Sphere> spheres;
	Sky sky;
	Buffer uniforms, staged_spheres, light_probes, next_light_probes;
	Array bvh_nodes, blackbodies;
	Texture noise, brdf;
	std::pair<float, float> tabled; // the peak and the glow that the black bodies' table is for
};

constexpr int GEOMETRY_BITS = WITH_HOLE | WITH_SPHERES;       // the variant of a shader that only traces
constexpr int CAMERA_BITS = WITH_BOOST | INGOING | PANORAMIC; // and more, if it traces from the camera

constexpr double SHADOW_RADIUS = 2.6; // roughly, in r_s

Size full_size(const RenderRequest &request);
Camera camera_for(const RenderRequest &request, const Camera &camera);

void update_gpu_scene(GpuScene &gpu_scene, const Scene &scene, const RenderRequest &request);
CacheKey lighting_key(const CacheKey &state); // less all that only the camera sees
void prepare_lighting(GpuScene &gpu_scene);   // makes what only colour needs: the tables and the light probes
CacheKey geodesic_key(const CacheKey &state); // less all that does not aim, bend or stop a ray
CacheKey gas_key(const CacheKey &state);      // that, and the gas
Bindings scene_bindings(const GpuScene &gpu_scene);
void release_gpu_scene(GpuScene &gpu_scene);

// Colour, in either view.
struct Radiance {
	Texture color, motion; // the second is velocity and depth, if an effect needs them
	Texture mean;          // of the subframes
	CacheKey drawn;
	int samples_left;
};

// The telescope's beam. It blurs a layer of flux in place, or the gas's shine into another texture.
struct Beam {
	Texture columns, grid;
};

void apply_beam(Beam &beam, const GpuScene &gpu_scene, const Texture &sharp, const Texture &blurred);
void release_beam(Beam &beam);

// The gas, in colour.
struct GasEmission {
	Buffer level; // the intensity that shows as bright, in stops, from each of a few inclinations
	Texture rays, spare, painted;
	Beam beam;
	CacheKey metered, traced;
};

int gas_variant(const GpuScene &gpu_scene); // of a shader that needs no more of a ray than its intensity
Texture add_gas(GasEmission &shine, const GpuScene &gpu_scene, const Settings &settings, const Texture &behind);
void release_shine(GasEmission &shine);

// Patches of the unit square of shaders/data_patch.glsl.
struct Patches {
	std::vector<vec2s> corners;
	double cell;
	Interval angles; // from the hole: rings are evenly spaced inside the first, and end at the second
};

Patches cover_source(double distance, Interval radii, int side); // in r_s: its finest detail, and its edge
PatchArgs patch_args(const Patches &patches, int count);

// The line profile's buffers.
struct Binning {
	std::array<Buffer, 2> patches; // of this round and the next
	Buffer sums, fluxes;
};

// The data channels.
struct Data {
	Beam beam;
	Texture layers; // one for each channel
	int channels;
	CacheKey traced;
	int rows_left;
};

RenderResult trace_channels(Data &data, const GpuScene &gpu_scene, const RenderRequest &request);
Interval measured_range(const Texture &values); // backward, if there is no value
// `limits`, or else what the channel can or does hold. It may wait for the GPU.
Interval channel_range(const Texture &values, const RenderRequest &request, const Settings &settings);
void colorize(const Texture &values, const Legend &legend, const Texture &picture);

struct Renderer {
	GpuScene gpu_scene;
	Radiance radiance;
	Lens lens;
	GasEmission shine;
	Raster raster;
	Data data;
	Binning binning;
	Post post;
	Painter painter;
	Texture picture, screen; // sRGB bytes
};

void map_channel(Renderer &renderer, const Texture &values, const Legend &legend,
                 const RenderRequest &request); // to its picture
