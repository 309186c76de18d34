// The camera: the chain of effects that turns radiance into a finished picture.
#pragma once

#include "effects.h"
#include "lut.h"
#include "stage.h"

struct Post {
	Buffer uniforms;
	std::array<Texture, 2> relay; // the full-size steps take turns to write these
	Defocus defocus;
	MotionBlur motion_blur;
	Bloom bloom;
	Meter meter;
	Texture aliased; // before FXAA
	std::string lut_name = "none";
	LutStage curve, cube;
	Buffer lut;
};

Error use_lut(Post &post, const std::string &name); // on an error, the old one stays
void develop(Post &post, const Targets &targets, const Stage &stage, const Settings &settings, const Shot &shot,
             const Texture &picture);
void release_post(Post &post);
