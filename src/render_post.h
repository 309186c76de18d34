// Post-processing: what its passes keep from frame to frame. An effect that is off holds no memory.
#pragma once

#include "image.h"
#include "render.h"
#include "shaders/post.h"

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

// The GPU state of render_overlay.cpp.
struct Painter {
	int font_pixels;       // of the atlas
	std::u32string glyphs; // the characters in the atlas, in order
	Texture font;          // the glyph atlas
	Buffer shapes;
};

void draw_canvas(Painter &painter, const Canvas &canvas, const Texture &target);
