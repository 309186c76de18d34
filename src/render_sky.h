// The sky's textures on the GPU. A new sky is prepared in small steps, one for each frame, while the old one is still
// shown, and then the two cross-fade. render.h declares the functions that drive this.
#pragma once

#include "image.h"
#include "render.h"

// One sky.
struct SkyTextures {
	std::string name;   // the value of the env setting; empty if there is no sky
	std::string remark; // a notice for the user on how the file was read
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
	int textures_uploaded;       // the upload cursor: whole textures of the job,
	int rows_uploaded;           // and rows of the next one
	Buffer staging;
	FenceValue staging_fence; // the last copy from `staging`

	Buffer light_tree; // scratch space for baking an atlas: the quadtree of shaders/sky_lighting.h
};

bool sky_ready(const Sky &sky, const Scene &scene);
Texture finished_atlas(const SkyTextures &textures);    // returns no texture until the whole atlas is baked
Error load_sky(Renderer &renderer, const Scene &scene); // takes every step at once, with no cross-fade
void queue_sky_pipelines(const Scene &scene);           // inside a dry run: dispatches each shader that the sky needs
