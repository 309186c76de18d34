// Textures on their way to files. Reading back, encoding and writing all overlap with the next frame's rendering.
#pragma once

#include "formats.h"
#include "gpu.h"

#include <deque>
#include <future>

struct Destination {
	Path path; // empty for stdout, where frames keep their order
	int format, channel;
};

struct Parcel {
	Destination destination;
	Scene scene;
	TextureDesc texture;
	std::vector<Buffer> bands;
	Ticket ticket;
	std::shared_future<Error> written; // not valid until the GPU has delivered
};

struct Writer {
	std::deque<Parcel> parcels;
	std::vector<Buffer> spare;
	Error error; // the first
};

const Error PIPE_CLOSED = {"the reader has closed the pipe"};

// Waits for an earlier picture if too many are under way, so that memory does not grow with the frame count.
void write_texture(Writer &writer, const Texture &texture, const Destination &destination, const Scene &scene);
bool has_room(const Writer &writer);
void poll_writer(Writer &writer);
Error finish_writer(Writer &writer); // and leaves it ready for more

Error write_stdout(std::string_view bytes);
