// Turns a shader and its bindings into a backend's Work: the cache of pipelines, the slots, and the bands of a picture.
#include "gpu_backend.h"

constexpr int PIXELS_PER_SUBMISSION = 1 << 23;

struct Pipeline {
	PipelineDesc desc;
	int id;
};

static struct WorkState {
	std::vector<Pipeline> pipelines; // the most recently used last
	double pixel_cost = 1;
	Pass pass;
	bool overlaps;
	Turn turn;             // of the next dispatch
	Texture blank_texture; // for the slots that a call leaves empty
	Buffer blank_buffer;
} state;

void start_gpu_work(const GpuRequest &request)
{
	// The validation layer cannot tell that dispatches write different parts of one thing.
	state = {.overlaps = !request.debug && !gpu_info().software};
	gpu_ensure(state.blank_texture, {.size = {1, 1}});
	gpu_write(state.blank_texture, std::array<std::byte, 16>{});
	gpu_store(state.blank_buffer, std::array<int, 256>{});
}

static int pipeline_for(const PipelineDesc &desc)
{
	std::vector<Pipeline> &cache = state.pipelines;
	auto found = std::ranges::find(cache, desc, &Pipeline::desc);
	if (found != cache.end()) {
		std::rotate(found, found + 1, cache.end());
		return cache.back().id;
	}
	if (cache.size() == MAX_PIPELINES) {
		retire_gpu_id(cache.front().id);
		cache.erase(cache.begin());
	}
	cache.push_back({desc, new_gpu_id(0)});
	gpu_table().make_pipeline(cache.back().id, desc);
	return cache.back().id;
}

Bindings merge_bindings(Bindings bindings, const Bindings &more)
{
	bindings.insert(bindings.end(), more.begin(), more.end());
	return bindings;
}

static Work work_for(const PipelineDesc &pipeline, const Bindings &bindings, Size count, const Args &args)
{
	Work work = {.pipeline = pipeline_for(pipeline), .passed = {.args = args}, .count = count};
	auto fill = [](auto &slot, const auto &given, const auto &blank) { slot = given.id ? given : blank; };
	work.buffers.fill(state.blank_buffer);
	work.textures.fill(state.blank_texture);
	for (const auto &[slot, resource] : bindings)
		if (const Array *array = std::get_if<Array>(&resource)) {
			fill(work.buffers[slot - ARRAY_SLOTS], array->buffer, state.blank_buffer);
			fill(work.textures[slot], array->texture, state.blank_texture);
		} else if (slot < TEXTURES) {
			fill(work.buffers[slot], std::get<Buffer>(resource), state.blank_buffer);
		} else {
			fill(work.textures[slot], std::get<Texture>(resource), state.blank_texture);
		}
	work.turn = std::exchange(state.turn, state.turn == Turn::ALONE ? Turn::ALONE : Turn::ALONGSIDE);
	return work;
}

void gpu_dispatch(const Shader &shader, const Bindings &bindings, Size groups, Args args)
{
	gpu_table().dispatch(work_for({shader}, bindings, groups, args));
}

void gpu_dispatch_indirect(const Shader &shader, const Bindings &bindings, const Buffer &counts, size_t offset,
                           Args args)
{
	Work work = work_for({shader}, bindings, {}, args);
	work.indirect = counts;
	work.offset = offset;
	gpu_table().dispatch(work);
}

void gpu_together(const std::function<void()> &dispatches)
{
	state.turn = state.overlaps ? Turn::FIRST : Turn::ALONE;
	dispatches();
	state.turn = Turn::ALONE;
}

void gpu_expect_cost(double times_usual)
{
	state.pixel_cost = gpu_info().integrated ? std::max(times_usual, 1.0) : 1;
}

int gpu_pixels_at_once()
{
	return round_to_int(PIXELS_PER_SUBMISSION / state.pixel_cost);
}

void gpu_dispatch_rows(const Shader &shader, const Bindings &bindings, int width, Rows rows, Args args)
{
	int band = std::max(gpu_pixels_at_once() / width / GROUP_HEIGHT, 1) * GROUP_HEIGHT;
	for (int done = 0; done < rows.count; done += band) {
		if (done > 0)
			gpu_submit();
		Size groups = {divide_up(width, GROUP_WIDTH), divide_up(std::min(band, rows.count - done), GROUP_HEIGHT)};
		Work work = work_for({shader}, bindings, groups, args);
		work.passed.first_row = rows.first + done;
		gpu_table().dispatch(work);
	}
}

void gpu_dispatch_pixels(const Shader &shader, const Bindings &bindings, Size size, Args args)
{
	gpu_dispatch_rows(shader, bindings, size.width, {0, size.height}, args);
}

void gpu_begin_pass(const Pass &pass)
{
	state.pass = pass;
	gpu_table().pass(&pass);
}

void gpu_draw(const Shader &shader, const Bindings &bindings, int vertices, int instances, Args args)
{
	const auto &[colors, depth] = state.pass;
	PipelineDesc pipeline = {.shader = shader,
	                         .draws = true,
	                         .color_count = colors[1].id ? 2 : 1,
	                         .color_formats = {colors[0].format, colors[1].format},
	                         .depth = depth.id != 0};
	gpu_table().draw(work_for(pipeline, bindings, {vertices, instances}, args));
}

void gpu_end_pass()
{
	gpu_table().pass(nullptr);
}
