// What the files of the render layer share: the GPU scene, the state that each pass keeps between frames, and the
// Renderer that owns them all.
#pragma once

#include "image.h"
#include "render.h"
#include "shaders/post.h"

constexpr double SHADOW_RADIUS = 2.6; // of the hole's shadow, in r_s: about sqrt(27) M

Size full_size(const RenderRequest &request); // of the whole picture, when the request is for one band of it
// Returns the camera, or a pinhole at rest in its place if the picture is to be rasterised.
Camera camera_in_use(const RenderRequest &request, const Camera &camera);

// ---- The sky: render_sky.cpp

struct SkyTextures {
	std::string name;   // the value of the env setting; empty if there is no sky
	std::string notice; // a notice for the user on how the file was read
	FileStamp stamp;    // of the file when it was read

	Texture radiance; // equirectangular, with mipmaps
	float scale;      // a texel times this is the radiance
	int mip_levels_done;

	Texture atlas; // the sky prefiltered for each roughness, for image-based lighting
	int atlas_rows_done;

	Texture star_cells, star_nodes; // the two parts of a StarTree
	int star_levels;                // its grid_levels, or 0 if this sky has no stars
};

struct Sky {
	SkyTextures shown;     // the current sky
	SkyTextures fading;    // the previous sky, until the cross-fade ends
	SkyTextures incoming;  // the sky being prepared
	std::string requested; // the last name asked for, whether or not it loaded
	bool file_changed;     // the file of `shown` must be read again
	double fade;           // how far `shown` has replaced `fading`, from 0 to 1
	int version;           // increases whenever the textures in use change

	std::shared_ptr<SkyJob> job; // reads the file of `incoming`; null once it is all uploaded
	int textures_uploaded;       // how many of the job's textures are wholly uploaded
	int rows_uploaded;           // how many rows of the next texture are uploaded
	Buffer staging;
	FenceValue staging_fence; // the last copy from `staging`

	Buffer light_tree; // scratch space for baking an atlas: the quadtree of shaders/sky_lighting.h
};

bool sky_ready(const Sky &sky, const Scene &scene);
Texture finished_atlas(const SkyTextures &textures);    // returns no texture until the whole atlas is baked
Error load_sky(Renderer &renderer, const Scene &scene); // takes every step at once, with no cross-fade
void queue_sky_pipelines(const Scene &scene);           // inside a dry run: dispatches each shader that the sky needs

// ---- The GPU scene: render_scene.cpp

// All that a pass's result can depend on. While the part that it reads stays the same, it need not run again.
struct CacheKey {
	SceneUniforms uniforms;
	int variant; // the WITH_ bits that the scene needs
	int spheres_version, sky_version;
	bool operator==(const CacheKey &) const = default;
};

struct GpuScene {
	CacheKey key; // everything, as last uploaded
	Buffer uniforms;
	Sky sky;

	std::vector<Sphere> spheres;
	Buffer sphere_buffer;
	Texture bvh_nodes;
	Buffer light_probes;
	CacheKey probe_key;

	Texture noise, brdf; // the disk's turbulence, and the split-sum look-up table
	Texture blackbodies;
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

bool traces_secondary_rays(const Sphere &sphere); // whether it is smooth enough for its reflections to be traced
bool is_unlit_view(const Settings &settings);     // whether `inspect` shows data, such as normals, in place of light
std::vector<BvhNode> build_bvh(const std::vector<Sphere> &spheres);
// Returns two rows of black bodies, evenly spaced in log temperature.
std::vector<float4> blackbody_table(double peak_kelvin, double glow);

// ---- Linear colour, from either view: render.cpp

struct Radiance {
	Texture color;
	Texture motion; // velocity and depth, if an effect needs them
	Texture mean;   // of the subframes so far
	CacheKey key;
	int samples_left;
};

// ---- The lens view and the scene view: render_lens.cpp and render_raster.cpp

// The lens view's intermediate results, for one band of the picture. shaders/lens_lattice.glsl has their layouts.
struct Lens {
	Texture nodes;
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

// ---- The gas: render_gas.cpp

// Scratch textures for the telescope's beam, which is a Gaussian blur.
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
	int channels;   // a bit for each channel that is held
	Texture layers; // an array layer for each of those channels, in order
	CacheKey key;
	int rows_done;
	Beam beam;
};

RenderResult render_channel(Renderer &renderer, const Scene &scene, const RenderRequest &request);
Canvas colorbar_canvas(Size picture); // with a font that suits a file of that size
int colorbar_strip_height(const Canvas &canvas);

// ---- Post-processing: render_post.cpp. An effect that is off holds no memory.

// One of the two resolutions at which depth of field blurs the picture.
struct DofLayer {
	Texture color, coverage;
	Texture far_field, near_field;
};

// The fastest velocities, for motion blur.
struct VelocityTiles {
	Texture column_max, tile_max, neighbor_max;
};

struct Bloom {
	std::vector<Texture> pyramid;
	Texture result; // the level that holds the weighted sum of all
	double rows;    // that level's height, before it was rounded up
};

struct AutoExposure {
	Texture zones;
	Buffer adapted_log2; // of the luminance
};

struct Post {
	Buffer uniforms;
	std::array<Texture, 2> ping_pong; // the targets of the full-size passes
	std::array<DofLayer, 2> dof;      // coarse and fine
	VelocityTiles velocity_tiles;
	Bloom bloom;
	AutoExposure auto_exposure;
	Texture fxaa_input;

	std::shared_ptr<const Lut> lut = std::make_shared<Lut>();
	std::string lut_name = "none";
	FileStamp lut_stamp;
	int lut_version;     // counts the changes of LUT
	Texture lut_texture; // uploaded on first use
};

// Turns radiance into the encoded sRGB picture, in renderer.picture.
void post_process(Renderer &renderer, const Texture &color, const Settings &settings, const RenderRequest &request);

// ---- 2D drawing: render_overlay.cpp

struct OverlayRenderer {
	int font_pixels;       // of the atlas
	std::u32string glyphs; // the characters in the atlas, in order
	Texture font;          // the glyph atlas
	Buffer shapes;
};

void draw_canvas(OverlayRenderer &overlay_renderer, const Canvas &canvas, const Texture &target);

struct Renderer {
	GpuScene gpu_scene;
	Radiance radiance;
	Lens lens;
	Raster raster;
	GasEmission gas;
	ChannelImages camera_images, telescope_images, tick_images, probe_images;
	Quadrature quadrature;
	Post post;
	OverlayRenderer overlay_renderer;
	Texture picture; // the last finished picture, in sRGB
	Texture screen;  // that picture under the overlay
};
