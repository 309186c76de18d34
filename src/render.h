// A scene and a request in; a picture, channels or sums out.
#pragma once

#include "gpu.h"
#include "scene.h"
#include "shaders/scene_world.h"
#include "shaders/ui_shape.h"

#include <climits>
#include <memory>

// All that says how the scene is seen, and what is wanted of it.
struct RenderRequest {
	Camera camera, previous; // now, and a frame ago for motion blur
	bool rasterised;         // colour shows the scene view
	Size size;
	int top, full_height; // if it is a band of a larger picture, which must have been finished small just before
	Interval range;       // of a data channel over all of that
	bool measure_only;    // measure it
	int samples;
	int channel = CHANNEL_COLOR;
	int other_channels; // a bit for each other channel that will be asked for: one trace serves them all
	bool to_srgb;       // as sRGB bytes, through the effects or a colour map; else as floats
	bool deep;          // finished colour has 16 bits' precision, in floats
	int subframe,
	    subframes;          // colour is the mean of so many calls, which count up to that; a call at the count takes it
	bool skip_post_process; // stop at the floats, on the way to that
	bool colorbar;          // in a strip below a finished data channel
	int number;             // seeds the grain
	double seconds = INFINITY; // since the last frame, for exposure to adapt. A file has had for ever
	int selected = -1;         // the sphere to outline
	bool lamp;                 // lights spheres that have only stars to light them
	bool to_horizon;           // follow a ray that is lost, nearly to there
	int max_samples = INT_MAX, max_rows = INT_MAX; // of the work that is left, for this call; samples go in fours
};

// From one of the settings' cameras, depending on nothing that came before.
RenderRequest camera_request(const Settings &settings, ActiveCamera rig);
bool needs_motion(const Settings &settings);
double glow_in_use(const Settings &settings, bool finished); // what `auto` comes to

struct RenderResult {
	Texture texture; // the renderer's own, good until the next call
	double done;     // the part of the work; below 1, the same call goes on with it
	Interval range;  // of a data channel's colour map
};

// What a colour map says.
struct Legend {
	int channel;
	Interval range;
	bool logarithmic;
	double microarcseconds; // across a pixel, for a scale bar; or 0
};

Legend legend_for(const Settings &settings, const RenderRequest &request, Interval range);
double microarcseconds_a_pixel(const Settings &settings, const RenderRequest &request);

struct Renderer;
std::shared_ptr<Renderer> make_renderer(const Renderer *with_lut_of = nullptr);
void release_renderer(Renderer &renderer); // before the GPU stops

// The one way in. It does no work twice.
RenderResult render(Renderer &renderer, const Scene &scene, const RenderRequest &request);
void invalidate_caches(Renderer &renderer); // so that the next reuses nothing

// Refuses a picture that the device cannot hold, and names the largest that it can.
Error check_fits(const Settings &settings, Size size, int channels);
int band_rows(const Settings &settings, const RenderRequest &request);   // to render at once
int band_margin(const Settings &settings, const RenderRequest &request); // more either side, for the effects
Size without_colorbar(Size whole);                                       // of the data, in a picture that has one

// What colour needs from files.
struct AssetStatus {
	std::string sky, remark; // the one on show, and what the user should know of how it was read
	std::string lut;
	int version; // counts the changes to those
	bool ready, fading;
};

Error use_lut(Renderer &renderer, const std::string &name); // on an error, the old one stays. It needs no GPU
Error step_sky(Renderer &renderer, const Scene &scene, bool may_wait); // one slice of the work; it fails only once
void refresh_sky(Renderer &renderer); // so that it is read again, if its file has changed
void fade_sky(Renderer &renderer, double seconds);
AssetStatus asset_status(const Renderer &renderer, const Scene &scene);
Error load_assets(Renderer &renderer, const Scene &scene); // all of it, at once

// Answers, each of which waits for the GPU.
Pick pick(Renderer &renderer, const Scene &scene, const RenderRequest &request,
          vec2s point);                                     // what the ray through it meets
float4 radiance_at(const Renderer &renderer, int x, int y); // in the last colour

struct LightPath {
	int hit;
	std::vector<float4> points; // from the camera back: x, y, z and the delay. There are none off a fisheye's circle
};

// From the simulation's camera, through these points of a picture of that size.
std::vector<LightPath> light_paths(Renderer &renderer, const Scene &scene, Size size, const std::vector<vec2s> &points);

// How much of a sharp line's flux arrives at each redshift. Bin i covers g from i to i + 1 times the width.
struct Profile {
	double bin_width;
	std::vector<double> flux; // of unit area, or all zero if no disk is seen
};

Profile line_profile(Renderer &renderer, const Scene &scene, int side); // from side x side cells: a multiple of 4

// The whole source, whatever the camera's aim.
struct Totals {
	double flux;    // in Jy
	double x, y;    // its centroid, in r_s right of and above the hole; NaN if nothing shines
	double q, u, v; // the other Stokes parameters, in Jy
};

Totals telescope_totals(Renderer &renderer, const Scene &scene,
                        bool roughly = false); // that is, well enough for a plot

// Boxes, lines and monospaced text, gathered in a list. Colours are 0xRRGGBBAA.
struct Box {
	int x, y, width, height;
};

struct Canvas {
	int font_pixels;
	Size cell; // of one character
	std::vector<Shape> shapes;
};

Canvas make_canvas(int font_pixels);
int text_columns(std::string_view text);
std::string shorten(std::string_view text, int columns); // keeps the end, where a path says most
void draw_box(Canvas &canvas, Box box, unsigned color);
void draw_line(Canvas &canvas, vec2s from, vec2s to, double width, unsigned color);
void draw_text(Canvas &canvas, int x, int y, std::string_view text, unsigned color);
void draw_gradient(Canvas &canvas, Box box, int map, Interval range);

// Axes and colour bars.
double along_axis(Interval range, bool logarithmic, double value);
std::vector<double> ticks_for(Interval range, bool logarithmic, int most, double finest = 0);
void draw_tick_labels(Canvas &canvas, Box room, const std::vector<std::pair<int, double>> &ticks); // each at its x
void draw_colorbar(Canvas &canvas, Box box, const Legend &legend); // with its title and labels
int colorbar_height(const Canvas &canvas);

// The last finished picture, stretched to the screen, with the shapes over it.
Texture compose_screen(Renderer &renderer, Size screen, const Canvas &overlay);
