// What the files of the render layer share: the GPU scene, the state that each pass keeps between frames, and the
// Renderer that owns them all.
#pragma once

#include "render_lens.h"
#include "render_post.h"
#include "render_sky.h"

constexpr double SHADOW_RADIUS = 2.6; // roughly, in r_s

Size full_size(const RenderRequest &request); // of the whole picture, when the request is for one band of it
Camera camera_for(const RenderRequest &request, const Camera &camera); // a pinhole at rest, if it is to be rasterised

// ---- The GPU scene: render_scene.cpp

struct GpuScene {
	CacheKey state; // everything, as last uploaded
	Buffer uniforms;
	Sky sky;

	std::vector<Sphere> spheres;
	Buffer staged_spheres;
	Array bvh_nodes;
	Buffer light_probes;
	CacheKey probe_key;

	Texture noise, brdf;
	Array blackbodies;
	float blackbody_peak, blackbody_glow; // the disk that `blackbodies` was tabulated for
};

constexpr int GEOMETRY_BITS = WITH_HOLE | WITH_SPHERES;       // the variant bits that affect any ray
constexpr int CAMERA_BITS = WITH_BOOST | INGOING | PANORAMIC; // those that affect only rays from the camera

void update_gpu_scene(GpuScene &gpu_scene, const Scene &scene, const RenderRequest &request);
void prepare_lighting(GpuScene &gpu_scene); // makes the look-up tables and light probes, which only colour needs
Bindings scene_bindings(const GpuScene &gpu_scene);

CacheKey geodesic_key(const CacheKey &key); // changes when rays must be traced again
CacheKey gas_key(const CacheKey &key);      // changes when radiative transfer must be done again
CacheKey lighting_key(const CacheKey &key); // changes when the light does, wherever the camera is

bool is_polished(const Sphere &sphere); // whether it is smooth enough for its reflections to be traced
bool shows_no_light(
    const Settings &settings); // whether `inspect` shows a term such as a normal, which no effect may touch
std::vector<BvhNode> build_bvh(const std::vector<Sphere> &spheres);
std::vector<float4> heat_table(double peak, double glow); // two rows of black bodies, evenly spaced in log temperature

// ---- Linear colour, from either view: render.cpp

struct Radiance {
	Texture color;
	Texture motion; // velocity and depth, if an effect needs them
	Texture mean;   // of the subframes so far
	CacheKey key;
	int samples_left;
};

// ---- The gas: render_gas.cpp

// Scratch textures of the beam's blur.
struct Beam {
	Texture half_blurred, coarse;
};

struct GasEmission {
	Buffer levels; // log2 of the intensity that shows as bright, from each metered inclination
	CacheKey metered;
	Texture lattice, traced, blurred;
	CacheKey key;
	Beam beam;
	Texture composited;
};

Gas pack_gas(const Settings &settings, const RenderRequest &request);
int transfer_variant(const GpuScene &gpu_scene);  // for a shader that needs only a ray's Stokes vector
double pixel_in_rs(const RenderRequest &request); // a pixel's size at the hole
double beam_in_pixels(const Settings &settings, const RenderRequest &request); // the Gaussian's sigma
// Blurs the first component. `blurred` may be `sharp` itself; if it is not, it gets the other components unchanged.
void apply_beam(Beam &beam, const GpuScene &gpu_scene, const Texture &sharp, const Texture &blurred);
Texture composite_gas(GasEmission &emission, const GpuScene &gpu_scene, const Settings &settings,
                      const Texture &background);

// ---- The telescope: render_telescope.cpp

struct Quadrature {
	Buffer patches, bins, results;
	Texture no_pixels; // these two fill the output slot that an integration does not use
	Buffer no_results;
};

// Uploads the scene as the telescope sees it, and returns the request with the telescope for its camera.
RenderRequest aim_telescope(GpuScene &gpu_scene, const Scene &scene, RenderRequest request);
void integrate_pixels(Quadrature &quadrature, const GpuScene &gpu_scene, const Settings &settings,
                      const RenderRequest &request, const Texture &pixels, Rows rows);

// ---- The data channels: render_channels.cpp and render_legend.cpp

struct ChannelImages {
	int channels;   // a bit for each
	Texture layers; // one for each, in order
	CacheKey key;
	int rows_done;
	Beam beam;
};

RenderResult render_channel(Renderer &renderer, const Scene &scene, const RenderRequest &request);
Canvas colorbar_canvas(Size picture); // with a font that suits a file of that size
int colorbar_strip_height(const Canvas &canvas);

struct Renderer {
	GpuScene gpu_scene;
	Radiance radiance;
	Lens lens;
	Raster raster;
	GasEmission gas;
	ChannelImages camera_images, telescope_images, tick_images, probe_images;
	Quadrature quadrature;
	Post post;
	Painter painter;
	Texture picture; // the last finished picture, in sRGB
	Texture screen;  // that picture under the overlay
};
