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

enum class Content { PICTURE, PROFILE, RAYS };

// A file that is written for each frame.
struct OutputFile {
	Path path;           // without the frame's number; empty for standard output
	int format, channel; // a FORMAT_ and a CHANNEL_ constant
	Content content = Content::PICTURE;
};

struct Options {
	std::string scene_file, demo;
	SceneLayer flags = {.is_flags = true};     // the flags that are settings
	std::string output, profile, totals, rays; // paths as they were typed; "-" is standard output
	std::vector<OutputFile> outputs;           // those of --profile, --rays and -o, in that order
	std::string compare, trace, device, swap, keys, table;
	int channels;                     // a bit for each channel; 0 if none were named
	int frames;                       // 0 without --frames N
	bool frames_auto;                 // --frames auto
	int first_frame, last_frame = -1; // --range; last_frame is -1 without it
	std::vector<Sweep> sweeps;
	double tolerance = COMPARE_TOLERANCE;
	int bench; // frames to time
	bool at_rest, print, help, help_all, version, list_devices, debug;
};

Error parse_options(std::span<const std::string> arguments, Options &options);
bool names_setting(const Options &options, std::string_view name); // true if a flag or a sweep names it
bool writes_frames(const Options &options);                        // -o, --profile, --totals or --rays
bool is_series(const Options &options);                            // --frames or --table, so files are numbered
bool implies_simulation(const Setting &setting); // true if a flag for it selects the simulation workspace
std::vector<int> channels_in(int bits);          // returns colour alone if no bit is set
std::string help_text(bool all);

Path with_suffix(const Path &path, const std::string &suffix);              // x.csv becomes x_SUFFIX.csv
Path frame_path(const Options &options, const OutputFile &file, int frame); // numbered, in a series
Path difference_path(const Options &options);                               // of --compare

// ---- A series of frames (cmd_series.cpp) ----

// Everything that decides each frame's settings. A still is a series of one frame.
struct Series {
	Scene scene;
	int count = 1;
	int first = 0, last = 0; // the frames to render
	std::vector<Sweep> sweeps;
	std::vector<const Setting *> varied;       // by the sweeps, and then by --table
	std::vector<std::vector<Assignment>> rows; // of --table, without the empty cells
	bool holds_time = false;                   // `time` does not advance from frame to frame
	std::vector<double> simulation_times;      // of each frame, if a sweep or the table varies `speed`
};

// Also refuses anything that would fail partway, such as a sweep into the horizon or a missing sky.
Error plan_series(const Options &options, const Scene &scene, Series &series);
// plan_series() for the command line. It also checks the outputs and prints notices, and exits on an error.
Series plan_run(const Options &options, const Scene &scene);
// Depends only on the frame's number, so that --range gives the same frames. Motion blur adds an offset, in frames.
Settings frame_settings(const Series &series, int frame, double offset = 0);

// ---- Writing files (cmd_writer.cpp) ----

// Refuses an output that cannot be written, or that would replace an input, another output or an unrelated file.
Error check_outputs(const Options &options, const Series &series);

struct PendingImage {
	Picture picture;           // without its pixels
	std::vector<Buffer> bands; // the pixels read back from the GPU, in bands of rows from the top
	bool is_rgba8;             // the pixels are bytes, not floats
};

struct PendingFile {
	Path path; // empty for standard output
	int format;
	std::vector<PendingImage> images;  // the picture, and then any FITS extensions
	std::string contents;              // of a file that is not a picture
	std::string totals_row;            // on a frame's last file, so that --totals has only the finished frames
	FenceValue fence;                  // of the read-back
	std::shared_future<Error> written; // not valid until a thread has been started
};

// A queue of files. Read-back, encoding and writing overlap with rendering, and the files appear in order.
struct Writer {
	std::deque<PendingFile> pending;
	std::vector<Buffer> spare_buffers;
	std::shared_future<Error> last_written; // of the last file to leave `pending`
	Error error;                            // of the first file that failed; no later one is written
};

void read_back(Writer &writer, PendingImage &image, const Texture &texture, Rows rows); // appends the rows
void queue_file(Writer &writer, PendingFile file);
void queue_screenshot(Writer &writer, const Texture &texture, const Path &path);
void poll_writer(Writer &writer);
bool make_room(Writer &writer, bool may_wait); // false if the queue is still full
Error finish_writer(Writer &writer);           // waits for every file
Error save_totals(const Path &path);           // writes the finished frames' rows, if any; safe on any thread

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
	std::shared_ptr<Renderer> renderer;
	OverlayHook overlay;
	Size compared_size; // of --compare's picture, which overrides `size`; or 0

	Scene scene;            // the current frame's
	std::string totals_row; // the current frame's
	bool frame_begun;
	int frames_done, frame_count;
	int files_done; // of the current frame
	Writer writer;
	Error error;

	bool shows_progress; // on the terminal
	double start_seconds, frame_start_seconds;
	double last_frame_seconds = INFINITY;
};

Error run_export(ExportJob &job); // -o, --profile, --totals and --rays
// The export keys. Each writes isco.scene and its pictures into an existing folder.
Error start_still_export(ExportJob &job, Scene scene, const Path &folder, Renderer &lut_source);
Error start_film_export(ExportJob &job, const Scene &scene, const Path &folder, Renderer &lut_source);
// Returns true once the job has ended. Unless it may wait, a step does only a small slice of the work.
bool step_export(ExportJob &job, bool may_wait);
void stop_export(ExportJob &job); // the frames already rendered are still written
Error finish_export(ExportJob &job);
void clear_progress();

// The parts of the job that --compare and --bench use too.
RenderRequest frame_request(const ExportJob &job, int channel, int format);
// Starts the GPU, checks that the size fits, loads the sky, and starts compiling the shaders for these files.
Error prepare_renderer(ExportJob &job, Size size, const std::vector<OutputFile> &files);
RenderResult render_picture(ExportJob &job, RenderRequest request); // with any subframes and overlay

// ---- What the files hold besides pixels (cmd_formats.cpp) ----

constexpr std::string_view PROFILE_HEADER = "g,flux", RAYS_HEADER = "col,row,t,r,theta,phi,x,y,z";
constexpr std::string_view TOTALS_HEADER = "frame,time,frequency,flux,x,y,seconds,east,north,q,u,v";

std::vector<FitsCard> picture_header(const Scene &scene, int channel, Size size);
std::string encode_profile(Renderer &renderer, const Scene &scene, int file_format);
std::string encode_rays(Renderer &renderer, const Scene &scene);
// Returns the frame's row, after the header if it is the first.
std::string encode_totals(Renderer &renderer, const Scene &scene, const Series &series, int frame);

// ---- The actions (cmd_batch.cpp, cmd_bench.cpp) ----

constexpr const char *NO_GPU = "no GPU was found, so the CPU is rendering, which is slow";

// Starts a backend by calling `start`. Vulkan falls back to OpenGL, unless --backend was given.
void start_backend(const Options &options, int backend, Error (*start)(const GpuRequest &request));
void need_gpu(const Options &options, int backend); // starts a headless backend, unless one is running
void stop_gpu(const Options &options, int backend); // also writes --trace. Destroy every Renderer first

// Runs every action that needs no window. Returns --compare's mismatch, and exits on any other error.
Error run_batch(const Options &options, const Scene &scene, std::shared_ptr<Renderer> renderer, OverlayHook overlay);
Error run_benchmark(ExportJob &job);

// ---- The actions that need the interface (cmd_session.h has the rest) ----

Error check_keys(std::string_view keys);
int run_after_keys(const Options &options, const LoadedScene &opened); // these two return the exit status
int run_window(const Options &options, const LoadedScene &opened);
void rescue_edits(); // saves the window's unsaved edits when it has to end; safe on any thread
