// Bytes to pixels and back: every output format, skies and colour tables.
#pragma once

#include "os.h"
#include "shaders/sky_lighting.h"

#include <condition_variable>
#include <future>
#include <memory>
#include <mutex>
#include <thread>
#include <variant>

// A line of a FITS header. One with no name is a comment.
struct FitsCard {
	std::string name;
	std::variant<std::string, double, int, bool> value;
	std::string comment;
};

// Row 0 is the top. PNG and PPM are made from `rgba`, every other format from `values`.
struct Picture {
	Size size;
	bool is_color;
	std::span<const float> values; // one a pixel; for colour four, of which the last is not used
	std::span<const uint8_t> rgba;
	std::vector<FitsCard> header;
	bool deep; // PPM has 16 bits, from `values` between 0 and 1 if there are any
};

constexpr const char *NO_EXR_OUTPUT = "this build writes no OpenEXR files: rebuild with make EXR=1";

Error format_of(const Path &path, int &format); // by its extension
bool holds_floats(int format);
std::string encode_picture(const Picture &picture, int format);
std::string encode_fits_table(const Picture &table, const Strings &columns); // whose rows are the table's
Error read_png(const Path &path, Size &size, std::vector<uint8_t> &rgba);

// Colour look-up tables in the .cube format, in both Adobe's and Resolve's dialects.
using Triple = std::array<float, 3>;

struct LutStage {
	int size; // entries along a side; 0 if the file has no such stage
	Triple low = {0, 0, 0}, high = {1, 1, 1};
};

struct Lut {
	LutStage curve, cube;        // the 1D table applies first
	std::vector<Triple> entries; // the curve's, then the cube's with red running fastest
};

Error parse_lut(std::string_view text, const std::string &source, Lut &lut);
Error load_lut(const Path &path, Lut &lut);

// A black body's linear Rec. 709 at unit luminance, and in w the log2 of the true luminance, up to a constant.
float4 blackbody(double kelvin);
float4 tabled_blackbody(double kelvin); // much quicker
std::array<double, 3> rec_709_from_xyz(std::array<double, 3> xyz);

// Stars, as two textures that are STAR_ROW wide.
struct StarTree {
	int levels;
	std::vector<float> cells;
	std::vector<StarNode> nodes;
};

constexpr const char *BUILT_IN_STARS = "stars";
std::shared_future<std::shared_ptr<StarTree>> built_in_star_tree(); // the first call sets a thread to making it

// The thread that reads skies. It hands each one over in bands of rows, through one mapped upload buffer.
constexpr size_t SKY_BAND_BYTES = 8 << 20;

// The buffer holds these rows as RGBA half floats, unless there is an error. Bands come in order from the
// top.
struct SkyBand {
	Error error;
	Size size; // of the whole sky
	int first_row, row_count;
	float scale;                           // a texel times this is the file's value
	std::string remark;                    // what the user should know of how it was read
	std::shared_ptr<const StarTree> stars; // of a catalogue, whose picture is black
};

struct SkyLoader {
	std::thread thread;
	std::mutex guard;
	std::condition_variable changed;
	std::span<std::byte> buffer;
	int max_side = 0;
	std::string path; // empty once the newest request has no more bands to make
	int request = 0;  // counts them, so that the thread can see that its work is stale
	std::optional<SkyBand> band;
	bool buffer_in_use = false, quitting = false;
};

void loader_start(SkyLoader &loader, std::span<std::byte> buffer, int max_side);
void loader_stop(SkyLoader &loader); // safe if it never started

// The newest request wins: no band of an older one is taken after this. An empty path only cancels.
void loader_request(SkyLoader &loader, const std::string &path);

// After a band with no error, the buffer is the caller's until it gives it back. Waiting returns nothing
// when no band can come: none is owed, or the caller has the buffer.
std::optional<SkyBand> loader_take(SkyLoader &loader, bool wait);
void loader_give_back(SkyLoader &loader);
