// The renderer: a Scene and a RenderRequest go in, and a picture, a data channel or the telescope's sums come out.
#pragma once

#include "gpu.h"
#include "scene.h"
#include "shaders/scene_world.h"
#include "shaders/ui_shape.h"

#include <climits>
#include <memory>

// How the scene is seen, and what is wanted of it.
struct RenderRequest {
	Camera camera;
	Camera previous; // the camera a frame ago, for motion blur
	bool rasterised; // colour is the scene view, with straight rays, and not the ray-traced lens view
	Size size;

	// Tiled rendering: the request is for a band of rows. Bloom and exposure come from a small picture of the whole,
	// which must have been rendered just before.
	int top;            // the band's first row in the whole picture
	int full_height;    // of the whole picture, or 0 if this is not a band
	Interval range;     // of a data channel's values over the whole picture
	Rows measured_rows; // if there are any, only find the range of the values in these rows of the band

	int samples; // per pixel
	int channel = CHANNEL_COLOR;
	int other_channels; // a bit for each channel that will be asked for next, so that one trace can serve them all
	bool to_srgb;       // post-process or colour-map the floats into a finished picture
	bool is_16_bit;     // keep 16 bits' precision in the finished picture, which is then in floats

	// True motion blur: each call with a subframe below `subframes` adds an instant, and one more takes their mean.
	int subframe, subframes;

	bool skip_post_process;    // render as for `to_srgb`, but return the floats
	bool colorbar;             // add a strip with a colour bar below a finished data channel
	int frame_number;          // seeds the grain
	double seconds = INFINITY; // since the last frame, for auto-exposure; infinity adapts at once
	int selected = -1;         // the sphere to outline
	bool lamp;                 // light the spheres with a headlamp, if the sky is only stars
	bool to_horizon;           // follow captured rays almost to the horizon

	// Limits on one call's work. Calling again with the same request goes on from there.
	int max_samples = INT_MAX; // it is rounded up to a multiple of SAMPLES_AT_ONCE
	int max_rows = INT_MAX;    // of a data channel
};

struct RenderResult {
	Texture texture; // the renderer's own, valid until the next call
	double done;     // the fraction of the work that is finished
	Interval range;  // of a data channel's colour map
};

RenderRequest camera_request(const Settings &settings, ActiveCamera which);
bool needs_motion(const Settings &settings);                // whether an effect reads velocity or depth
double glow_in_use(const Settings &settings, bool to_srgb); // resolves `glow auto`

struct Renderer; // all that is kept on the GPU between frames
std::shared_ptr<Renderer> make_renderer(const Renderer *with_lut_of = nullptr);
std::shared_ptr<Renderer> make_scratch_renderer(const Renderer &renderer); // for a dry run, which spoils its caches

// Each pass is skipped if nothing that it reads has changed since the last call.
RenderResult render(Renderer &renderer, const Scene &scene, const RenderRequest &request);
void invalidate_caches(Renderer &renderer); // so that the next call traces and shades the picture again

// Starts compiling the shaders that render() would need, in parallel. Returns true if they are all ready.
bool compile_ahead(const Renderer &renderer, const Scene &scene, const RenderRequest &request,
                   Priority priority = Priority::NOW);

// Device limits. A picture that does not fit is rendered in bands of rows.
Error check_fits(const Settings &settings, Size size, int channels);     // the error names the largest size that fits
int band_rows(const Settings &settings, const RenderRequest &request);   // how many to render at once
int band_margin(const Settings &settings, const RenderRequest &request); // extra rows on each side, for the blurs

// What a colour bar says.
struct Legend {
	int channel;
	Interval range;
	bool logarithmic;
	double microarcseconds; // across a pixel, for a scale bar; or 0 for none
};

Legend make_legend(const Settings &settings, const RenderRequest &request, Interval range);
Size without_colorbar(Size whole); // the size of the data, in a picture of this size that has a colour bar

// Assets: the sky and the colour look-up table (LUT), which come from files.
struct AssetStatus {
	std::string sky;    // the sky on show
	std::string notice; // a notice for the user on how its file was read
	std::string lut;
	int version; // increases whenever the sky or the LUT changes
	bool ready;  // the scene's sky is fully loaded and filtered
	bool fading; // the sky is cross-fading from the previous sky
};

Error load_assets(Renderer &renderer, const Scene &scene); // waits for both
AssetStatus asset_status(const Renderer &renderer, const Scene &scene);
Error use_lut(Renderer &renderer, const std::string &name); // needs no GPU; on an error the old LUT stays

// The window loads a sky one small step a frame. A bad file is reported only once.
Error step_sky(Renderer &renderer, const Scene &scene, bool may_wait);
void fade_sky(Renderer &renderer, double seconds);
void refresh_sky(Renderer &renderer); // reloads the sky if its file has changed

// Queries. Each waits for the GPU.

// Every channel at a point of the picture. The telescope's are NaN unless request.other_channels names them.
Pick pick(Renderer &renderer, const Scene &scene, const RenderRequest &request, vec2s point);
float4 radiance_at(const Renderer &renderer, int x, int y); // in the last colour picture

struct LightPath {
	int hit;                    // a HIT_ constant
	std::vector<float4> points; // x, y, z and the delay, from the camera back; empty outside a fisheye's circle
};

// The paths from the simulation's camera through these points of a picture of that size.
std::vector<LightPath> light_paths(Renderer &renderer, const Scene &scene, Size size, const std::vector<vec2s> &points);

// The disk's relativistic line profile at the telescope. Bin i covers redshift factors g from i to i + 1 bin widths.
struct Profile {
	double bin_width;
	std::vector<double> flux; // with unit area, or all zero if no disk is seen
};

Profile line_profile(Renderer &renderer, const Scene &scene, int cells); // cells across the grid, a multiple of 4

// The light of the whole source at the telescope, whatever its field.
struct Totals {
	double flux;    // Stokes I, in Jy
	double x, y;    // the centroid, in r_s right of and above the hole before any roll; NaN if nothing shines
	double q, u, v; // the other Stokes parameters, in Jy
};

Totals telescope_totals(Renderer &renderer, const Scene &scene, bool coarse = false); // coarse is enough for a plot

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
std::string shorten(std::string_view text, int columns); // cuts off the start, since a path's end says most
void draw_box(Canvas &canvas, Box box, unsigned color);
void draw_line(Canvas &canvas, vec2s from, vec2s to, double width, unsigned color);
void draw_text(Canvas &canvas, int x, int y, std::string_view text, unsigned color);
void draw_gradient(Canvas &canvas, Box box, int map, Interval range); // `map` is a MAP_ constant

// Axes and colour bars.
double along_axis(Interval range, bool logarithmic, double value); // 0 at the low end, 1 at the high end
// Returns round values for an axis. On a linear one, they are at least `finest` apart.
std::vector<double> ticks_for(Interval range, bool logarithmic, int max_count, double finest = 0);
void draw_tick_labels(Canvas &canvas, Box room, const std::vector<std::pair<int, double>> &ticks); // (x, value) pairs
void draw_colorbar(Canvas &canvas, Box box, const Legend &legend);
int colorbar_height(const Canvas &canvas);

// The last finished picture, stretched to the screen, with the shapes over it.
Texture compose_screen(Renderer &renderer, Size screen, Box picture, const Canvas &overlay);
