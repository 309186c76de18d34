// What the render layer keeps to itself: the stage, and the passes that draw it.
#pragma once

#include "image.h"
#include "render.h"
#include "shaders/post_look.h"

// The scene in the terms of shaders/scene_world.h.
World describe_world(const Scene &scene, const Shot &shot);     // but for the skies' gains
bool is_polished(const Sphere &sphere);                         // enough to trace its reflections
std::vector<StagedSphere> describe_spheres(const Scene &scene); // the last is the hole's marker
std::vector<SphereBox> build_sphere_tree(const std::vector<Sphere> &spheres);
Gas describe_gas(const Settings &settings, const Shot &shot);
double beam_in_pixels(const Settings &settings, const Shot &shot); // its Gaussian's width
bool shows_no_light(const Settings &settings); // but a term such as a normal, which no effect should touch

std::vector<float4> heat_table(double peak, double glow); // two rows of black bodies, evenly spaced in log temperature

// The sky. A new one is uploaded, filtered and lit a slice at a time while the old one still shows.
struct SkyTextures {
	std::string name, remark;
	FileStamp stamp;
	bool is_stale; // its file has changed
	Texture radiance, atlas, star_cells, star_nodes;
	std::shared_ptr<const StarTree> stars; // until they are all uploaded
	int star_levels, star_rows;            // the second is those uploaded so far
	float scale;                           // from texels to radiance
	int rows;                              // uploaded so far
	int levels;                            // filtered so far
	int atlas_rows;                        // baked so far
};

struct Sky {
	SkyTextures shown, fading, coming;
	std::string wanted;
	double fade; // how far `shown` has replaced `fading`, from 0 to 1
	int version; // counts the changes to what the textures show
	SkyLoader loader;
	Buffer band, tree;
	Ticket band_read; // 0 if the loader has the band
};

bool sky_ready(const Sky &sky, const Scene &scene);
Texture finished_atlas(const SkyTextures &image); // none until it is whole
void release_sky(Sky &sky);

// The stage: the scene on the GPU, as every pass reads it.

// All that a pass's result can depend on. While the part that it reads stays the same, it need not run again.
struct StageState {
	World world;
	int variant; // the WITH_ bits that the scene needs
	int spheres_version, sky_version;
	bool operator==(const StageState &) const = default;
};

struct Stage {
	StageState state;
	StageState lit; // as the light probes saw it, less all that they cannot see
	std::vector<Sphere> spheres;
	Sky sky;
	Buffer uniforms, staged_spheres, light_probes, next_light_probes;
	Array sphere_boxes, blackbodies;
	Texture noise, brdf;
	std::pair<float, float> tabled; // the peak and the glow that the black bodies' table is for
};

constexpr int GEOMETRY_BITS = WITH_HOLE | WITH_SPHERES;       // the variant of a shader that only traces
constexpr int CAMERA_BITS = WITH_BOOST | INGOING | PANORAMIC; // and more, if it traces from the camera

constexpr double SHADOW_RADIUS = 2.6; // roughly, in r_s

Size whole_size(const Shot &shot);
Camera camera_for(const Shot &shot, const Camera &camera);

void set_stage(Stage &stage, const Scene &scene, const Shot &shot);
StageState light_of(const StageState &state); // less all that only the camera sees
void light_stage(Stage &stage);               // makes what only colour needs: the tables and the light probes
StageState rays_of(const StageState &state);  // less all that does not aim, bend or stop a ray
StageState gas_of(const StageState &state);   // that, and the gas
Inputs stage_inputs(const Stage &stage);
void release_stage(Stage &stage);

// Colour, in either view.
struct Radiance {
	Texture color, motion; // the second is velocity and depth, if an effect needs them
	Texture mean;          // of the subframes
	StageState drawn;
	int samples_left;
};

struct Lens {
	Array nodes;
	Buffer lists, pool, veils, ring;
	StageState traced, ring_lit;
};

struct Samples {
	int first, count;
};

// Averages these samples with those before them. If the rays have not changed, it only shades.
void render_lens(Lens &lens, const Stage &stage, const Radiance &radiance, Samples samples);
void trace_motion(const Stage &stage, const Radiance &radiance);
void release_lens(Lens &lens);

struct Raster {
	Texture depth;
	Buffer order;
};

void render_raster(Raster &raster, const Stage &stage, const Radiance &radiance, const Camera &camera);
void release_raster(Raster &raster);
void sort_spheres(const Buffer &spheres, int count, vec3s eye, const Buffer &order); // the farthest first

// The telescope's beam. It blurs a layer of flux in place, or the gas's shine into another texture.
struct Beam {
	Texture columns, grid;
};

void apply_beam(Beam &beam, const Stage &stage, const Texture &sharp, const Texture &blurred);
void release_beam(Beam &beam);

// The gas, in colour.
struct Shine {
	Buffer level; // the intensity that shows as bright, in stops, from each of a few inclinations
	Texture rays, spare, painted;
	Beam beam;
	StageState metered, traced;
};

int gas_variant(const Stage &stage); // of a shader that needs no more of a ray than its intensity
Texture add_gas(Shine &shine, const Stage &stage, const Settings &settings, const Texture &behind);
void release_shine(Shine &shine);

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
	StageState traced;
	int rows_left;
};

Rendered trace_channels(Data &data, const Stage &stage, const Shot &shot);
Interval measured_range(const Texture &values); // backward, if there is no value
// `limits`, or else what the channel can or does hold. It may wait for the GPU.
Interval channel_range(const Texture &values, const Shot &shot, const Settings &settings);
void colorize(const Texture &values, const Legend &legend, const Texture &picture);

// The effects, which turn radiance into a finished picture.

// What one effect keeps from frame to frame. One that is off holds no memory.
struct Scratch {
	Inputs results; // for the composite, of an effect that reaches across the picture
	BloomArgs bloom;
	std::vector<Texture> textures;
	Buffer buffer;
};

struct Post {
	Buffer uniforms;
	std::array<Texture, 2> relays; // the full-size steps take turns to write these
	std::vector<Scratch> scratch;  // for each effect
	Texture aliased;               // before FXAA
	std::shared_ptr<const Lut> lut = std::make_shared<Lut>();
	std::string lut_name = "none";
	FileStamp lut_stamp;
	int lut_version;
	Buffer lut_entries, lut_rest;
};

// The picture on its way through them.
struct Chain {
	const Look &look;
	Inputs inputs; // with the picture so far as the source, and whatever earlier steps left for the composite
	Texture source, motion;
	std::span<Texture> relays;
	int variant;
	size_t relays_used;
	BloomArgs bloom;
	bool is_band; // so bloom and the light meter give what they last made of the whole picture
};

void run_effects(int fx, Chain &chain, std::vector<Scratch> &scratch); // and releases those that are off
void develop(Renderer &renderer, const Texture &color, const Settings &settings, const Shot &shot);
void release_post(Post &post);

// The font, and the shapes on their way to the GPU.
struct Painter {
	int font_pixels;
	std::u32string glyphs; // in the font's texture, in order
	Texture font;
	Buffer shapes;
};

Size cell_size(int font_pixels);
void paint(Painter &painter, const Canvas &canvas, const Texture &target);

struct Renderer {
	Stage stage;
	Radiance radiance;
	Lens lens;
	Shine shine;
	Raster raster;
	Data data;
	Binning binning;
	Post post;
	Painter painter;
	Texture picture, screen; // sRGB bytes
};

void map_channel(Renderer &renderer, const Texture &values, const Legend &legend, const Shot &shot); // to its picture
