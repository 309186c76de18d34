// The top layer: the command line and the actions that it asks for. This header covers the actions that need no
// window. They all follow one path:
//
//     Options + Scene -> Series (each frame's settings) -> ExportJob (renders) -> Writer (encodes and writes)
#pragma once

#include "image.h"
#include "render.h"

#include <deque>
#include <future>

// ---- The command line (cmd_options.cpp) ----

struct Sweep {
	const Setting *setting;
	double from, to;
	bool logarithmic;
};

struct Options {
	std::string scene_file, demo;
	SceneLayer flags = {.is_flags = true};     // the flags that are settings
	std::string output, profile, totals, rays; // paths; "-" is standard output
	std::string compare, trace, device, swap, keys, table;
	int channels;                     // a bit for each; 0 if none were named
	int frames;                       // 0 without --frames N
	bool frames_auto;                 // --frames auto
	int first_frame, last_frame = -1; // --range
	std::vector<Sweep> sweeps;
	double tolerance = COMPARE_TOLERANCE;
	int bench; // frames to time
	bool at_rest, print, help, help_all, version, list_devices, debug;
};

Error parse_options(std::span<const std::string> arguments, Options &options);
bool names_setting(const Options &options, std::string_view name); // a flag or a sweep does
bool writes_frames(const Options &options);                        // -o, --profile, --totals or --rays
bool is_series(const Options &options);                            // --frames or --table, so files are numbered
bool implies_simulation(const Setting &setting); // naming it on the command line leaves the editor workspace
std::vector<int> channels_in(int bits);          // colour, if there are none
std::string help_text(bool all);

// ---- A series of frames (cmd_series.cpp) ----

// Everything that decides each frame's settings. A still is a series of one frame.
struct Series {
	Scene scene;
	int count = 1;
	int first = 0, last = 0; // the frames to render
	std::vector<Sweep> sweeps;
	std::vector<const Setting *> columns;      // of --table
	std::vector<std::vector<Assignment>> rows; // of --table, without the empty cells
	bool holds_time = false;                   // `time` does not advance from frame to frame
	std::vector<double> clocks;                // each frame's simulation time, if a sweep or the table varies `speed`
};

// Also refuses anything that would fail partway, such as a sweep into the horizon or a missing sky.
Error plan_series(const Options &options, const Scene &scene, Series &series);
// Depends only on the frame's number, so that --range gives the same frames. Motion blur adds an offset, in frames.
Settings frame_settings(const Series &series, int frame, double offset = 0);
std::vector<const Setting *> varied_settings(const Series &series); // the sweeps, then the table's columns
void print_notices(const Options &options, const Series &series);   // of settings that will not do what they seem to

// ---- Output files (cmd_writer.cpp) ----

struct OutputFile {
	Path path; // empty for standard output
	int format, channel;
};

// Adds the channel and the frame to a name: x.csv becomes x_redshift_0007.csv. A negative part is left out.
Path numbered_path(const Path &path, int channel, int frame);
Path output_path(const Options &options, const std::string &named, int channel, int frame); // empty for "-"
Path difference_path(const Path &reference);                                                // of --compare
// Refuses an output that cannot be written, or that would replace an input, another output or an unrelated file.
Error check_outputs(const Options &options, const Series &series);

struct PendingImage {
	Picture picture;           // without its pixels
	std::vector<Buffer> bands; // the pixels, as the GPU reads them back
	bool is_rgba8;             // the pixels are bytes, not floats
};

struct PendingFile {
	OutputFile destination;
	std::vector<PendingImage> images; // the picture, and then any FITS extensions
	std::string contents;             // of a file that is not a picture
	size_t bytes;
	FenceValue fence;                  // of the read-back
	std::shared_future<Error> written; // not valid until a thread has been started
};

// A queue of files. Read-back, encoding and writing overlap with rendering, and the files appear in order.
struct Writer {
	std::deque<PendingFile> pending;
	std::vector<Buffer> spare_buffers;
	std::shared_future<Error> last_written; // of the file before `pending`
	Error error;                            // of the first file that failed; no later one is written
};

// These wait while the queue is full, so that memory does not grow with the number of frames.
void write_contents(Writer &writer, const Path &path, std::string contents);
void write_texture(Writer &writer, const Texture &texture, const OutputFile &destination, const Scene &scene);
void begin_picture(Writer &writer, const OutputFile &destination, const Scene &scene, Size size);
void begin_extension(Writer &writer, const std::vector<FitsCard> &header); // a further image in a FITS file
void add_rows(Writer &writer, const Texture &texture, Rows rows);
void end_picture(Writer &writer);

bool has_room(const Writer &writer);
void poll_writer(Writer &writer);
Error finish_writer(Writer &writer); // waits for every file, and leaves the writer ready for more
int files_written();                 // by all writers so far; safe on any thread

// A closed pipe is not an error: the reader, such as `head`, has had enough. Later output is dropped.
Error print_output(std::string_view bytes);
bool is_stdout_closed();

// ---- Rendering a series to files (cmd_job.cpp) ----

struct Session; // the window's state

// Renders a picture as the window would show it, for files that are to have the overlay.
struct OverlayHook {
	Session *session;
	Texture (*render)(Session &session, const Scene &scene, const RenderRequest &request); // null for no overlay
};

// A resumable job. -o runs it to its end, and the window's export keys run one step between frames.
struct ExportJob {
	Options options;
	Series series;
	std::vector<OutputFile> pictures; // of each frame, without the frame's number
	Size compared_size;               // of --compare's picture, which overrides `size`; or 0
	Renderer *renderer;
	std::shared_ptr<Renderer> own_renderer; // in the window, whose renderer is busy
	OverlayHook overlay;

	Scene scene; // the current frame's
	bool frame_begun;
	int frames_done, frame_count;
	int files_done, files_per_frame; // pictures of the current frame
	int files_queued;                // counted as files_written() counts
	Writer writer;
	Error error;

	bool shows_progress; // on the terminal
	double start_seconds, frame_start_seconds;
	double last_frame_seconds = INFINITY;
};

// The export keys. Each writes isco.scene and its pictures into an existing folder.
Error start_still_export(ExportJob &job, Scene scene, const Path &folder, Renderer &lut_source);
Error start_film_export(ExportJob &job, const Scene &scene, const Path &folder, Renderer &lut_source);
// Returns true once the job has ended. Unless it may wait, a step does only a small slice of the work.
bool step_export(ExportJob &job, bool may_wait);
void stop_export(ExportJob &job); // the frames already rendered are still written
Error finish_export(ExportJob &job);
void clear_progress();

// The parts of the job that --compare and --bench share.
RenderRequest file_request(const Settings &settings, int channel, int format, int channels);
RenderRequest frame_request(const ExportJob &job, int channel, int format);
Error prepare_renderer(ExportJob &job, Size size); // starts the GPU, checks that the size fits, and loads the sky
RenderResult render_with_subframes(ExportJob &job, RenderRequest request);
RenderResult render_instant(ExportJob &job, const RenderRequest &request);

// ---- Tables (cmd_tables.cpp). Each writes the job's current frame. ----

constexpr std::string_view PROFILE_HEADER = "g,flux", RAYS_HEADER = "col,row,t,r,theta,phi,x,y,z";
constexpr std::string_view TOTALS_HEADER = "frame,time,frequency,flux,x,y,seconds,east,north,q,u,v";

Error write_profile(ExportJob &job, int frame);
Error write_rays(ExportJob &job, int frame);
Error write_totals(ExportJob &job, int frame); // a file's row waits in memory for save_totals
Error save_totals();                           // writes the finished frames' rows; safe on any thread

// ---- The actions (cmd_batch.cpp, cmd_bench.cpp) ----

constexpr const char *NO_GPU = "no GPU was found, so the CPU is rendering, which is slow";

// Starts a backend by calling `start`. Unless a flag named it, Vulkan falls back to OpenGL.
void start_backend(const Options &options, int backend, Error (*start)(const GpuRequest &request));
void need_gpu(const Options &options, int backend); // starts a headless one, unless one is running
void stop_gpu(const Options &options, int backend); // also writes --trace. Destroy every Renderer first

struct Batch {
	const Options &options;
	const Scene &scene;
	Renderer &renderer;
	OverlayHook overlay = {};
};

Error run_batch(const Batch &batch); // every action that needs no window
Error run_benchmark(ExportJob &job);

// ---- The actions that need the interface (cmd_session.h has the rest) ----

Error check_keys(std::string_view keys);
int run_after_keys(const Options &options, const LoadedScene &opened); // these two return the exit status
int run_window(const Options &options, const LoadedScene &opened);
void rescue_edits(); // saves the window's unsaved edits when it has to end; safe on any thread

// ---- FITS headers (cmd_header.cpp) ----

std::vector<FitsCard> scene_header(const Scene &scene);
std::vector<FitsCard> picture_header(const Scene &scene, int channel, Size size);
std::vector<std::vector<FitsCard>> stokes_extension_headers(const Scene &scene, Size size); // for Q, U and V
