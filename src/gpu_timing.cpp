// How long each pass takes on the GPU, and a trace of both processors in Chrome's format.
#include "gpu_backend.h"

#include <deque>
#include <mutex>

constexpr size_t MAX_MARKS = 64; // in a frame; any later passes are counted with the last

struct Mark {
	const char *name;
	int slot;
};

struct TimedFrame {
	std::vector<Mark> marks;
	FenceValue ticket;
	double submitted;
};

static struct Timing {
	bool timing, tracing;
	int next_slot;
	std::vector<Mark> marks;
	std::deque<TimedFrame> pending;
	std::vector<PassTime> latest;
	std::optional<double> gpu_epoch; // the GPU's clock when the CPU's read zero
	std::string events;
	std::mutex events_guard; // an interrupt writes them from its own thread
} state;

void start_timing()
{
	state.timing = true;
}

void start_tracing()
{
	state.timing = state.tracing = true;
}

static void mark(const char *name)
{
	state.marks.push_back({name, state.next_slot});
	gpu_timestamp(state.next_slot);
	state.next_slot = (state.next_slot + 1) % TIMESTAMP_SLOTS;
}

void time_pass(const char *name)
{
	if (state.timing && state.marks.size() < MAX_MARKS)
		mark(name);
}

enum Track { CPU_TRACK = 1, GPU_TRACK = 2 };

static void add_event(Track track, const char *name, double start, double end)
{
	std::scoped_lock lock(state.events_guard);
	if (state.tracing)
		state.events += format(",\n{\"name\":\"%s\",\"ph\":\"X\",\"pid\":1,\"tid\":%d,\"ts\":%.3f,\"dur\":%.3f}", name,
		                       track, start * 1e6, (end - start) * 1e6);
}

static void read_frame(const TimedFrame &frame)
{
	state.latest.clear();
	double start = gpu_timestamp_seconds(frame.marks[0].slot);
	state.gpu_epoch = state.gpu_epoch.value_or(start - frame.submitted);
	for (size_t index = 1; index < frame.marks.size(); index++) {
		const char *name = frame.marks[index - 1].name;
		double end = std::max(gpu_timestamp_seconds(frame.marks[index].slot), start);
		if (!std::ranges::count(state.latest, name, &PassTime::name))
			state.latest.push_back({name, 0});
		std::ranges::find(state.latest, name, &PassTime::name)->seconds += end - start;
		add_event(GPU_TRACK, name, start - *state.gpu_epoch, end - *state.gpu_epoch);
		start = end;
	}
}

const std::vector<PassTime> &pass_times()
{
	for (; !state.pending.empty() && gpu_done(state.pending.front().ticket); state.pending.pop_front())
		read_frame(state.pending.front());
	return state.latest;
}

void end_timed_frame()
{
	if (state.marks.empty())
		return;
	mark("");
	double submitted = seconds_now();
	state.pending.push_back({std::move(state.marks), gpu_submit(), submitted});
	state.marks.clear();
	pass_times();
}

void trace_cpu(const char *name, double started)
{
	add_event(CPU_TRACK, name, started, seconds_now());
}

Error write_trace(const Path &path)
{
	std::scoped_lock lock(state.events_guard);
	auto track = [](Track id, const char *name) {
		return format(R"({"name":"thread_name","ph":"M","pid":1,"tid":%d,"args":{"name":"%s"}})", id, name);
	};
	return write_file(path, "{\"traceEvents\":[\n" + track(CPU_TRACK, "CPU") + ",\n" + track(GPU_TRACK, "GPU") +
	                            state.events + "\n]}\n");
}
