// The thread that reads skies. It hands each one over in bands of rows, through one mapped upload buffer.
#pragma once

#include "base.h"

#include <condition_variable>
#include <mutex>
#include <optional>
#include <span>
#include <thread>

constexpr size_t SKY_BAND_BYTES = 8 << 20;

// The buffer holds these rows as RGBA half floats, unless there is an error. Bands come in order from the
// top.
struct SkyBand {
	Error error;
	Size size; // of the whole sky
	int first_row, row_count;
	float scale; // a texel times this is the file's value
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
