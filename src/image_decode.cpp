// JPEG and PNG pixels, by stb_image.
#include "image_codecs.h"

#include <atomic>
#include <future>
#include <stb/stb_image.h>

using namespace std::chrono_literals;

struct Source {
	std::string_view bytes;
	size_t taken;
};

// Each piece ends at the first FF 00 in it, so that `taken` tells if one of those stopped the decoder.
static int give_piece(void *context, char *to, int room)
{
	Source &source = *static_cast<Source *>(context);
	std::string_view piece = source.bytes.substr(source.taken, room);
	if (size_t at = piece.find('\xff'); source.taken > 0 && at != piece.npos && source.bytes.starts_with('\xff'))
		piece = piece.substr(0, at + 2);
	source.taken += piece.copy(to, piece.size());
	return static_cast<int>(piece.size());
}

static void skip(void *context, int count)
{
	Source &source = *static_cast<Source *>(context);
	source.taken = std::min(source.taken + count, source.bytes.size());
}

static int is_spent(void *context)
{
	const Source &source = *static_cast<Source *>(context);
	return source.taken == source.bytes.size();
}

// Cameras leave stray bytes after a scan, and only decoding finds where the scan ends. stb_image takes an FF among
// them for a marker; so they are cut out from there, and it tries again.
static Codes decode(std::string file)
{
	constexpr int MOST_SCANS = 16;
	constexpr stbi_io_callbacks CALLBACKS = {give_piece, skip, is_spent};
	for (int attempt = 0; attempt < MOST_SCANS; attempt++) {
		Source source = {file};
		Size size = {};
		if (uint16_t *codes = stbi_load_16_from_callbacks(&CALLBACKS, &source, &size.width, &size.height, nullptr, 3))
			return {codes, stbi_image_free};
		size_t stray = file.rfind('\xff', source.taken - 2), marker = next_jpeg_marker(file, stray);
		if (stbi_failure_reason() != std::string_view("unknown marker") || stray >= marker)
			break;
		file.erase(stray, marker - stray);
	}
	return nullptr;
}

// stb_image cannot be stopped halfway, so it runs on a thread that owns all it touches and can be left behind.
Codes decode_unless_cancelled(std::string file, const Cancelled &cancelled)
{
	constexpr int MOST_RUNNING = 2; // each may hold a gigabyte
	static std::atomic<int> running;
	for (; running >= MOST_RUNNING; std::this_thread::sleep_for(5ms))
		if (cancelled())
			return nullptr;
	running++;
	std::packaged_task<Codes()> task([bytes = std::move(file)]() mutable {
		Codes codes = decode(std::move(bytes));
		running--;
		return codes;
	});
	std::future<Codes> result = task.get_future();
	std::thread(std::move(task)).detach();
	while (result.wait_for(5ms) != std::future_status::ready)
		if (cancelled())
			return nullptr;
	return result.get();
}
