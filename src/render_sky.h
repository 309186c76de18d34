// The sky on the GPU.
#pragma once

#include "image.h"
#include "render.h"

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
	FenceValue band_read; // 0 if the loader has the band
};

bool sky_ready(const Sky &sky, const Scene &scene);
Texture finished_atlas(const SkyTextures &image); // none until it is whole
void release_sky(Sky &sky);
