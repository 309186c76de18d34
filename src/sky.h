// The sky on the GPU. A new one is uploaded, filtered and lit a slice at a time while the old one still shows.
#pragma once

#include "gpu.h"
#include "sky_loader.h"

struct SkyTextures {
	std::string name;
	Texture radiance, atlas;
	float scale;    // from texels to radiance
	int rows;       // uploaded so far
	int levels;     // filtered so far
	int atlas_rows; // baked so far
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

struct SkyRequest {
	std::string name;
	bool lit; // whether the atlas is needed
};

// Does one slice of the work. If the sky cannot be read, says so once and keeps the old one.
Error step_sky(Sky &sky, const SkyRequest &request, bool may_wait);
bool sky_ready(const Sky &sky, const SkyRequest &request);
void fade_sky(Sky &sky, double seconds);
Texture finished_atlas(const SkyTextures &image); // none until it is whole
void release_sky(Sky &sky);
