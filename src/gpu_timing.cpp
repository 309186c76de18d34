// The profiler: GPU timestamps between passes, and a trace of the CPU and the GPU in Chrome's trace event format.
#include "gpu_backend.h"

#include <deque>
#include <mutex>
#include <optional>

constexpr size_t MAX_MARKERS = 64; // in a frame; any later passes count as part of the last

enum Track { CPU_TRACK = 1, GPU_TRACK = 2 };

// The timestamp at the start of a pass.
struct Marker {
	const char *name;
	int slot;
};

struct TimedFrame {
	std::vector<Marker> markers; // the last one ends the frame
	FenceValue fence;
	double submit_seconds;
};

static struct Profiler {
	bool timing, tracing;
	int next_slot;
	std::vector<Marker> markers; // of the frame being recorded
	std::deque<TimedFrame> in_flight;
	std::vector<PassTime> latest;
	std::optional<double> gpu_epoch; // what the GPU's clock read, in seconds, when seconds_now() was 0
	std::string events;              // JSON
	std::mutex events_mutex;         // an interrupt writes the trace from its own thread
} profiler;

void start_timing()
{
	profiler.timing = true;
}

void start_tracing()
{
	profiler.timing = true;
	profiler.tracing = true;
}

static void add_marker(const char *name)
{
	profiler.markers.push_back({name, profiler.next_slot});
	gpu->write_timestamp(profiler.next_slot);
	profiler.next_slot = (profiler.next_slot + 1) % TIMESTAMP_SLOTS;
}

void time_pass(const char *name)
{
	if (profiler.timing && profiler.markers.size() < MAX_MARKERS && !gpu_in_dry_run())
		add_marker(name);
}

// The arguments are in seconds, and the trace is in microseconds.
static void add_trace_event(Track track, const char *name, double start, double end)
{
	std::scoped_lock lock(profiler.events_mutex);
	if (profiler.tracing)
		profiler.events += format(",\n{\"name\":\"%s\",\"ph\":\"X\",\"pid\":1,\"tid\":%d,\"ts\":%.3f,\"dur\":%.3f}",
		                          name, track, start * 1e6, (end - start) * 1e6);
}

// Passes of the same name add up.
static void add_pass_time(const char *name, double seconds)
{
	const auto pass = std::ranges::find(profiler.latest, name, &PassTime::name);
	if (pass == profiler.latest.end())
		profiler.latest.push_back({name, seconds});
	else
		pass->seconds += seconds;
}

static void read_frame_times(const TimedFrame &frame)
{
	profiler.latest.clear();
	double start = gpu->read_timestamp(frame.markers[0].slot);
	const double epoch = profiler.gpu_epoch.value_or(start - frame.submit_seconds);
	profiler.gpu_epoch = epoch;
	for (size_t index = 1; index < frame.markers.size(); index++) {
		const char *name = frame.markers[index - 1].name;
		const double end = std::max(gpu->read_timestamp(frame.markers[index].slot), start);
		add_pass_time(name, end - start);
		add_trace_event(GPU_TRACK, name, start - epoch, end - epoch);
		start = end;
	}
}

const std::vector<PassTime> &pass_times()
{
	while (!profiler.in_flight.empty() && gpu_done(profiler.in_flight.front().fence)) {
		read_frame_times(profiler.in_flight.front());
		profiler.in_flight.pop_front();
	}
	return profiler.latest;
}

void end_timed_frame()
{
	if (profiler.markers.empty() || gpu_in_dry_run())
		return;
	add_marker("");
	const double submit_seconds = seconds_now();
	profiler.in_flight.push_back({std::move(profiler.markers), gpu_submit(), submit_seconds});
	profiler.markers.clear();
	pass_times(); // reads the timestamps of finished frames before their slots are reused
}

void trace_cpu(const char *name, double start_seconds)
{
	add_trace_event(CPU_TRACK, name, start_seconds, seconds_now());
}

static std::string track_name_event(Track track, const char *name)
{
	return format(R"({"name":"thread_name","ph":"M","pid":1,"tid":%d,"args":{"name":"%s"}})", track, name);
}

Error write_trace(const Path &path)
{
	std::scoped_lock lock(profiler.events_mutex);
	return write_file(path, "{\"traceEvents\":[\n" + track_name_event(CPU_TRACK, "CPU") + ",\n" +
	                            track_name_event(GPU_TRACK, "GPU") + profiler.events + "\n]}\n");
}
