// Channels as files: for -o, and for the export key, which works a step at a time so that the window goes on.
#pragma once

#include "canvas.h"
#include "frame.h"
#include "writer.h"

// The texture that a file of this format is made from. Radiance is rendered to the last sample.
const Texture &render_for_file(Renderer &renderer, Canvas &canvas, const Scene &scene, const Shot &shot, int channel,
                               int format);

Size without_colorbar(Size whole); // of the data, in a picture that has one

// dir/x.csv becomes dir/x_redshift_0007.csv. Either part is left out if it is negative.
Path numbered_path(const Path &path, int channel, int frame);

struct Export {
	Scene scene;
	Path folder;
	std::deque<Destination> files; // still to render
	size_t file_count;
	Renderer renderer;
	Canvas canvas;
	Writer writer;
};

Error start_export(Export &job, const Scene &scene);
bool step_export(Export &job, bool may_wait); // true once it has ended
Error finish_export(Export &job);
