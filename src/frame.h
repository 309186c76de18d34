// One frame, from a scene to a picture. The window, export, key replay and the benchmark all come through here.
#pragma once

#include "channel.h"
#include "lens.h"
#include "post.h"
#include "raster.h"

// All that the radiance depends on.
struct Exposed {
	StageState stage;
	bool scene_view, grid, mesh, wireframe;
	int subdivision;
	bool operator==(const Exposed &) const = default;
};

struct Renderer {
	Stage stage;
	Lens lens;
	Raster raster;
	Post post;
	Targets targets;
	Exposed exposed;
	int samples_left;                  // of those that `exposed` asks for
	Texture values;                    // of a data channel
	std::pair<StageState, int> valued; // their rays, and the channel
	int rows_left;
	Interval range;  // of its colour map
	Texture picture; // finished: sRGB bytes
};

// Each leaves its result in the renderer, and does no work twice. The first two can be done a part at a time, and
// return true once they are whole.
bool render_radiance(Renderer &renderer, const Scene &scene, const Shot &shot, int most_samples);
bool render_values(Renderer &renderer, const Scene &scene, const Shot &shot, int channel, int most_rows = MAX_SIDE);
void render_frame(Renderer &renderer, const Scene &scene, const Shot &shot, int channel, int most_samples);

// Reads the sky and the LUT, and waits until both are ready.
Error load_assets(Renderer &renderer, const Scene &scene);
void forget_frame(Renderer &renderer); // so that the next reuses nothing
void release_renderer(Renderer &renderer);

// Refuses a picture that the device cannot hold, and names the largest that it can.
Error check_fits(const Settings &settings, Size size, int channels);
