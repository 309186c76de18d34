// The sky loader, driven as the renderer drives it. Built with ThreadSanitizer.
#include "image_codecs.h"
#include "native.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <stb/stb_image_write.h>
#include <sys/stat.h>
#include <unistd.h>
#include <vector>

#if WITH_EXR
#include <ImfRgbaFile.h>
#endif

using namespace std::chrono_literals;
using namespace std::string_literals;

const std::span<const EmbeddedFile> EMBEDDED_FILES;

constexpr int DEVICE_SIDE = 2048;

static Path folder;
static SkyLoader loader;
static std::vector<std::byte> buffer(DEVICE_SIDE *HALF_TEXEL_BYTES); // small, so that a sky takes many bands

struct Sky {
	Error error;
	Size size;
	std::vector<float> rgb;
};

static float half_at(std::span<const std::byte> halves, size_t index)
{
	uint16_t bits = 0;
	memcpy(&bits, &halves[2 * index], sizeof bits);
	int exponent = bits >> 10, fraction = bits & 1023;
	expect(exponent < 31, "a texel is finite and not negative");
	return static_cast<float>(exponent ? std::ldexp(1024 + fraction, exponent - 25) : std::ldexp(fraction, -24));
}

static Sky collect()
{
	Sky sky = {};
	while (std::optional<SkyBand> band = loader_take(loader, true)) {
		if (band->error)
			return {band->error};
		sky.size = band->size;
		expect(3 * area({sky.size.width, band->first_row}) == sky.rgb.size(), "bands come in order");
		for (size_t texel = 0; texel < area({sky.size.width, band->row_count}); texel++) {
			for (int component = 0; component < 3; component++)
				sky.rgb.push_back(half_at(buffer, 4 * texel + component) * band->scale);
			expect(half_at(buffer, 4 * texel + 3) == 1, "alpha is 1");
		}
		loader_give_back(loader);
	}
	expect(sky.rgb.size() == 3 * area(sky.size), "the bands make a whole sky");
	return sky;
}

static void expect_sky(const Path &path, Size size, const std::vector<float> &rgb, float tolerance = 0)
{
	loader_request(loader, path);
	Sky sky = collect();
	expect(!sky.error && sky.size == size, path.string() + " loads at its own size " + sky.error.why);
	for (size_t at = 0; at < rgb.size(); at++)
		if (std::abs(sky.rgb[at] - rgb[at]) > tolerance * rgb[at])
			expect(false, format("%s: value %zu is %g, not %g", path.c_str(), at, rgb[at], sky.rgb[at]));
}

static void expect_refusal(const Path &path, const std::string &cause)
{
	loader_request(loader, path);
	std::string why = collect().error.why;
	expect(why.starts_with(path.string()) && why.find(cause) != why.npos && why.find('\n') == why.npos,
	       format("%s is refused in one line that says '%s', not '%s'", path.c_str(), cause.c_str(), why.c_str()));
}

static Path put(const char *name, std::string_view bytes)
{
	FILE *file = fopen((folder / name).c_str(), "w");
	expect(file && fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() && fclose(file) == 0, "files write");
	return folder / name;
}

static std::string contents_of(const Path &path)
{
	std::string bytes;
	check(read_file(path, SIZE_MAX, bytes));
	return bytes;
}

static std::string hdr_header(const std::string &size_line)
{
	return "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n" + size_line + "\n";
}

static Path put_hdr(const char *name, Size size, const std::vector<float> &rgb)
{
	stbi_write_hdr((folder / name).c_str(), size.width, size.height, 3, rgb.data());
	return folder / name;
}

// Red in runs and the rest in literals, all exact in both RGBE and half floats.
static std::vector<float> pattern(Size size, float gain = 1)
{
	std::vector<float> rgb(3 * area(size));
	for (size_t at = 0; at < rgb.size(); at++)
		rgb[at] = gain * static_cast<float>(128 + (at % 3 ? at : at / 30) % 127);
	return rgb;
}

static void test_half_conversion()
{
	// Every half, every tie between two of them, and the floats on either side of those.
	std::vector<float> rgb = {0, 0, 0};
	for (auto bits = std::bit_cast<uint32_t>(0x1p-27f); bits < std::bit_cast<uint32_t>(65504.0f); bits += 1 << 12)
		for (uint32_t near : {bits - 1, bits, bits + 1})
			rgb.push_back(std::bit_cast<float>(near));
	std::vector<std::byte> fast(rgb.size() / 3 * HALF_TEXEL_BYTES), portable(fast.size());
	to_half_texels(rgb, 1, fast);
	to_half_texels_portably(rgb, 1, portable);
	expect(fast == portable, "the vector and the portable conversions agree");
}

static void test_hdr_values()
{
	for (Size size : {Size{1, 1}, {7, 3}, {8, 1}, {1, 2048}, {2048, 2}, {300, 100}})
		expect_sky(put_hdr("shape.hdr", size, pattern(size)), size, pattern(size));
	for (float gain : {0.0f, 0x1p-60f, 0x1p100f})
		expect_sky(put_hdr("gain.hdr", {16, 8}, pattern({16, 8}, gain)), {16, 8}, pattern({16, 8}, gain));
	std::vector<float> sunny = pattern({16, 8}, 0x1p-10f);
	sunny[30] = sunny[31] = sunny[32] = 0x1.8p22f;
	expect_sky(put_hdr("sun.hdr", {16, 8}, sunny), {16, 8}, sunny);
	expect_sky(put("flat.hdr", hdr_header("-Y 2 +X 8") + std::string(64, '\x88')), {8, 2}, std::vector(48, 136.0f));
}

static void test_srgb_values()
{
	constexpr float MIDDLE_GREY = 0.21586f; // code 128
	const uint8_t codes[] = {0, 10, 128, 255, 255, 255};
	stbi_write_png((folder / "codes.png").c_str(), 2, 1, 3, codes, 0);
	expect_sky(folder / "codes.png", {2, 1}, {0, 0.0030353f, MIDDLE_GREY, 1, 1, 1}, 1e-3f);

	// One grey pixel of 16 bits, code 1, which 8 bits would lose.
	std::string deep = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x10\0\0\0\0\x6a\xee\x47\x16"
	                   "\0\0\0\x0eIDAT\x78\1\1\3\0\xfc\xff\0\0\1\0\4\0\2\x0b\x21\x8b\x71\0\0\0\0IEND\xae\x42\x60\x82"s;
	expect_sky(put("deep.png", deep), {1, 1}, std::vector(3, 1 / 65535.0f / 12.92f), 1e-3f);

	stbi_write_jpg((folder / "grey.jpg").c_str(), 16, 8, 1, std::vector<uint8_t>(128, 128).data(), 95);
	expect_sky(folder / "grey.jpg", {16, 8}, std::vector(384, MIDDLE_GREY), 0.02f);
}

static void test_exr()
{
#if WITH_EXR
	const Imf::Rgba pixels[] = {{-5.0f, NAN, INFINITY}, {1.0f, 2.0f, 60000.0f}};
	{
		Imf::RgbaOutputFile file((folder / "odd.exr").c_str(), 2, 1);
		file.setFrameBuffer(pixels, 1, 2);
		file.writePixels(1);
	}
	expect_sky(folder / "odd.exr", {2, 1}, {0, 0, 0, 1, 2, 60000});
	std::string whole = contents_of(folder / "odd.exr");
	expect_refusal(put("cut.exr", whole.substr(0, whole.size() - 4)), "");
#else
	expect_refusal(put("sky.exr", "v/1\1"), "make EXR=1");
#endif
}

static void test_cut_off_files()
{
	std::string packed = contents_of(put_hdr("packed.hdr", {16, 2}, pattern({16, 2})));
	for (const std::string &whole : {packed, hdr_header("-Y 2 +X 8") + std::string(64, '\x88')})
		for (size_t length = 2; length < whole.size(); length++)
			expect_refusal(put("cut.hdr", whole.substr(0, length)), "cut off");
	std::vector<uint8_t> noise(64 * 64);
	for (size_t at = 0; at < noise.size(); at++)
		noise[at] = at * at % 251;
	stbi_write_png((folder / "noise.png").c_str(), 64, 64, 1, noise.data(), 0);
	stbi_write_jpg((folder / "noise.jpg").c_str(), 64, 64, 1, noise.data(), 95);
	for (const char *name : {"noise.png", "noise.jpg"}) {
		std::string whole = contents_of(folder / name);
		expect_refusal(put(name, whole.substr(0, whole.size() / 2)), "cut off");
	}
}

static void test_bad_files()
{
	for (const char *size : {"-Y 1 +X 16385", "-Y 8193 +X 16384", "-Y 2000000000 +X 2000000000"})
		expect_refusal(put("huge.hdr", hdr_header(size)), "16384x8192");
	for (const char *size : {"-Y 0 +X 8", "-Y 8 +X -8", "-Y 1 +X 99999999999", "+X 8 -X 8"})
		expect_refusal(put("absurd.hdr", hdr_header(size)), "size");
	expect_refusal(put("wide.hdr", hdr_header("-Y 1 +X 2049")), "device");
	expect_refusal(put("stuck.hdr", hdr_header("-Y 1 +X 8") + "\2\2\0\x08\0\0\0\0"s), "damaged");
	expect_refusal(put("empty.hdr", ""), "empty");
	expect_refusal(put("page.hdr", "<html>"), "not a Radiance");
	expect_refusal(folder / "missing.hdr", strerror(ENOENT));
	expect_refusal(folder, strerror(EISDIR));
	mkfifo((folder / "pipe.hdr").c_str(), 0600);
	expect_refusal(folder / "pipe.hdr", "not a regular file");
}

static void test_newest_request_wins(const Path &slow)
{
	Path old = put_hdr("old.hdr", {512, 16}, pattern({512, 16})), newest = put_hdr("new.hdr", {9, 5}, pattern({9, 5}));
	for (int round = 0; round < 18; round++) {
		loader_request(loader, std::array{old, slow, folder / "missing.hdr"}[round % 3]);
		std::this_thread::sleep_for(round * 500us);
		expect_sky(newest, {9, 5}, pattern({9, 5}));
	}

	loader_request(loader, old);
	expect(loader_take(loader, true).has_value(), "a band comes");
	std::vector<std::byte> held = buffer;
	loader_request(loader, newest);
	std::this_thread::sleep_for(50ms);
	expect(!loader_take(loader, true) && buffer == held, "the buffer is left alone until it is given back");
	loader_give_back(loader);
	expect(collect().size == Size{9, 5}, "the newer sky follows");

	loader_request(loader, old);
	loader_request(loader, "");
	expect(!loader_take(loader, true), "nothing comes after cancelling");
}

static void test_quitting(const Path &slow)
{
	double start = seconds_now();
	loader_request(loader, slow);
	expect(loader_take(loader, true).has_value(), "a band comes");
	std::chrono::duration<double> decoding(seconds_now() - start);
	loader_stop(loader); // with the buffer still out
	for (double share : {0.0, 0.05, 0.2}) {
		loader_start(loader, buffer, DEVICE_SIDE);
		loader_request(loader, slow);
		std::this_thread::sleep_for(share * decoding);
		start = seconds_now();
		loader_stop(loader);
		expect(seconds_now() - start < decoding.count() / 2, "quitting does not wait for " + slow.string());
	}
	loader_start(loader, buffer, DEVICE_SIDE);
}

int main()
{
	alarm(120); // a hang is a failure
	folder = make_scratch_folder();
	loader_stop(loader);
	loader_start(loader, buffer, DEVICE_SIDE);
	expect(!loader_take(loader, true), "nothing comes unasked");
	test_half_conversion();
	test_hdr_values();
	test_srgb_values();
	test_exr();
	test_cut_off_files();
	test_bad_files();

	constexpr Size LARGE = {2048, 1024};
	Path hdr = put("large.hdr", hdr_header("-Y 1024 +X 2048") + std::string(4 * area(LARGE), '\x88'));
	Path png = folder / "large.png";
	stbi_write_png(png.c_str(), LARGE.width, LARGE.height, 1, std::vector<uint8_t>(area(LARGE)).data(), 0);
	for (const Path &slow : {hdr, png}) {
		test_quitting(slow);
		test_newest_request_wins(slow);
	}
	loader_stop(loader);
	std::filesystem::remove_all(folder);
	puts("loader_test: passed");
}
