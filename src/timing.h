// How long each pass takes on the GPU, and a trace of both processors in Chrome's format.
#pragma once

#include "file.h"

#include <vector>

struct PassTime {
	std::string name;
	double seconds;
};

void start_timing();
void start_tracing();

// A pass lasts until the next one starts, or the frame ends.
void time_pass(const char *name);
void end_timed_frame();
const std::vector<PassTime> &pass_times(); // of the last frame that the GPU has finished

void trace_cpu(const char *name, double started);
Error write_trace(const Path &path);
