// Post-processing and the overlay: state and entry points of their passes.
#pragma once

#include "image.h"
#include "render.h"
#include "shaders/post_look.h"

// The effects, which turn radiance into a finished picture.

// What one effect keeps from frame to frame. One that is off holds no memory.
struct Scratch {
	Bindings results; // for the composite, of an effect that reaches across the picture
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
	Bindings bindings; // with the picture so far as the source, and whatever earlier steps left for the composite
	Texture source, motion;
	std::span<Texture> relays;
	int variant;
	size_t relays_used;
	BloomArgs bloom;
	bool is_band; // so bloom and the light meter give what they last made of the whole picture
};

void run_effects(int fx, Chain &chain, std::vector<Scratch> &scratch); // and releases those that are off
void post_process(Renderer &renderer, const Texture &color, const Settings &settings, const RenderRequest &request);
void release_post(Post &post);

// The font, and the shapes on their way to the GPU.
struct Painter {
	int font_pixels;
	std::u32string glyphs; // in the font's texture, in order
	Texture font;
	Buffer shapes;
};

Size cell_size(int font_pixels);
void draw_canvas(Painter &painter, const Canvas &canvas, const Texture &target);
