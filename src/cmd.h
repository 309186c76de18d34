// The actions, and what they share: the command line, and files on their way out.
#pragma once

#include "image.h"
#include "render.h"

#include <deque>
#include <future>

// The command line.
struct Sweep {
	const Setting *setting;
	Interval range; // from and to, in either order
	bool in_logarithm;
};

struct Options {
	std::string scene_file, demo;
	SceneLayer flags; // the settings among them
	std::string output, compare, profile, totals, rays, trace, device, swap, keys, table;
	int channels; // a bit for each; 0 if none were named
	int frames;   // 0 for a single picture, with no number in its name
	int first_frame, last_frame = -1;
	std::vector<Sweep> sweeps;
	std::vector<std::vector<Assignment>> rows; // of the table
	bool to_last_keyframe;
	double tolerance = COMPARE_TOLERANCE;
	int bench;
	bool at_rest, print, help, version, list_devices, debug;
};

Error parse_options(std::span<const std::string> arguments, Options &options);
bool names_setting(const Options &options, std::string_view name);
bool writes_frames(const Options &options); // -o, or a table
int last_frame(const Options &options);
std::string help_text();

// A frame's settings depend only on its number, and on an offset in frames for motion blur.
Error parse_sweep(std::string_view text, Options &options);
Error count_frames(Options &options, const Scene &scene); // for --frames auto and --table
Settings settings_at(const Options &options, const Scene &scene, int frame, double offset = 0);

// These refuse what would fail part of the way through: a sweep into the horizon, a path that cannot be written.
Error check_frames(const Options &options, const Scene &scene);
Error check_clashes(const Options &options, const Scene &scene); // of an output with an input or another output
Error check_outputs(const Options &options);
Error check_keys(std::string_view keys);

constexpr const char *NO_GPU = "no GPU was found: the processor is drawing, which is slow";

// Starts a backend through `start`. If that is allowed, Vulkan gives way to OpenGL when it fails or has no GPU.
void start_backend(const Options &options, int backend, const std::function<Error(const GpuRequest &)> &start);
void need_gpu(const Options &options, int backend);                     // a headless one, unless there is one already
void stop_gpu(const Options &options, int backend, Renderer &renderer); // and write the trace

// Textures on their way to files. Reading back, encoding and writing all overlap with the next frame's rendering.
struct OutputFile {
	Path path; // empty for stdout, where frames keep their order
	int format, channel;
};

struct PendingFile {
	OutputFile destination;
	Picture picture;   // with no pixels yet
	std::string table; // in its stead
	size_t bytes;
	bool has_bytes; // and not floats
	std::vector<Buffer> bands;
	FenceValue ticket;
	std::shared_future<Error> written; // not valid until the GPU has delivered
};

struct Writer {
	std::deque<PendingFile> pending;
	std::vector<Buffer> spare;
	Error error; // the first
};

// Waits for an earlier picture if too many are under way, so that memory does not grow with the frame count.
void write_texture(Writer &writer, const Texture &texture, const OutputFile &destination, const Scene &scene);
void begin_picture(Writer &writer, const OutputFile &destination, const Scene &scene, Size size); // the same, in steps
void add_rows(Writer &writer, const Texture &texture, Rows rows);
void end_picture(Writer &writer);
void write_table(Writer &writer, const Path &path, std::string bytes);

// Renders it and writes it, in bands if it must.
using Render = std::function<RenderResult(const RenderRequest &request)>;
void write_picture(Writer &writer, const Scene &scene, RenderRequest request, const OutputFile &destination,
                   const Render &render_part);

bool has_room(const Writer &writer);
void poll_writer(Writer &writer);
Error finish_writer(Writer &writer); // and leaves it ready for more

std::vector<FitsCard> scene_header(const Scene &scene);
std::vector<FitsCard> picture_header(const Scene &scene, int channel, Size size);
std::vector<std::vector<FitsCard>> stokes_extension_headers(const Scene &scene, Size size); // for Q, U and V

// dir/x.csv becomes dir/x_redshift_0007.csv. Either part is left out if it is negative.
Path numbered_path(const Path &path, int channel, int frame);
Path output_path(const Options &options, int channel, int frame); // these two are empty for stdout
Path table_path(const Options &options, const std::string &named, int frame);
Path difference_path(const Path &reference);

// The actions that need no window.
struct Batch {
	const Options &options;
	const Scene &scene;
	Renderer &renderer;
	// Renders the window's picture, if files are to have the overlay on them.
	std::function<Texture(const Scene &scene, const RenderRequest &request)> render_with_overlay;
};

std::vector<int> channels_in(int bits); // colour, if there are none
RenderRequest file_request(const Settings &settings, int channel, int format, int channels);
RenderRequest frame_request(const Options &options, const Scene &whole, const Settings &settings, int frame,
                            int channel, int format);
bool averages_moments(const Settings &settings, const RenderRequest &request);
void expose(const Batch &batch, const Scene &middle,
            RenderRequest &request); // renders them, and makes the request take their mean
Error prepare_output(const Batch &batch, const Scene &scene, Size whole); // that must fit at once
RenderResult render_output(const Batch &batch, const Scene &scene, const RenderRequest &request);

void check_unless_pipe_closed(const Error &error); // which only means that the reader has had enough
void clear_progress();
Error write_profile(const Batch &batch, Writer &writer, const Scene &scene, int frame);
Error write_totals(const Batch &batch, const Scene &scene, int frame, std::string &table); // which gathers the rows
Error write_rays(const Batch &batch, const Scene &scene, int frame);
Error check_path_count(Size size);
Error write_frames(const Batch &batch); // -o, and the tables
Error compare(const Batch &batch);      // a difference is an error
Error bench(const Batch &batch);
Error run_batch(const Batch &batch); // all that were asked for

// The two that need the interface. Each returns the exit status.
int run_after_keys(const Options &options, const LoadedScene &opened);
int run_window(const Options &options, const LoadedScene &opened);
void rescue_edits(); // the window's unsaved ones, if it has to end. Any thread may call it
