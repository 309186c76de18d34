// Tests the sky loader as the renderer drives it: exact values, damaged files, and cancelled jobs. It is built with
// ThreadSanitizer.
#include "image.h"
#include "native.h"

#include <cstring>
#include <stb/stb_image_write.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

#if WITH_EXR
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#endif

using namespace std::string_literals;

const std::span<const EmbeddedFile> EMBEDDED_FILES;

constexpr int DEVICE_SIDE = 2048;

static Path folder;

static std::shared_ptr<SkyJob> load_and_wait(const Path &path)
{
	std::shared_ptr<SkyJob> job = start_sky_job(path.string(), DEVICE_SIDE);
	job->done.wait(false);
	return job;
}

static float read_half(std::span<const std::byte> halves, size_t index)
{
	uint16_t bits = 0;
	memcpy(&bits, &halves[2 * index], sizeof bits);
	const int exponent = bits >> 10, fraction = bits & 1023;
	expect(exponent < 31, "a texel is finite and not negative");
	return static_cast<float>(exponent ? std::ldexp(1024 + fraction, exponent - 25) : std::ldexp(fraction, -24));
}

static void expect_sky(const Path &path, Size size, const std::vector<float> &rgb, float tolerance = 0)
{
	expect(!check_sky(path), path.string() + " passes the quick check");
	const std::shared_ptr<SkyJob> job = load_and_wait(path);
	const SkyImage &image = job->image;
	expect(!job->error && image.size == size, path.string() + " loads at its own size " + job->error.why);
	for (size_t at = 0; at < rgb.size(); at++) {
		const float value = image.scale * read_half(image.texels, at / 3 * 4 + at % 3);
		if (std::abs(value - rgb[at]) > tolerance * rgb[at])
			expect(false, format("%s: value %zu is %g, not %g", path.c_str(), at, rgb[at], value));
	}
	expect(read_half(image.texels, 4 * area(size) - 1) == 1, "alpha is 1");
}

static void expect_refusal(const Path &path, const std::string &cause)
{
	const std::string why = load_and_wait(path)->error.why;
	expect(why.starts_with(path.string()) && why.find(cause) != why.npos && why.find('\n') == why.npos,
	       format("%s is refused in one line that says '%s', not '%s'", path.c_str(), cause.c_str(), why.c_str()));
}

static Path save(const char *name, std::string_view bytes)
{
	FILE *file = fopen((folder / name).c_str(), "w");
	expect(file && fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() && fclose(file) == 0,
	       "a file is written");
	return folder / name;
}

static Path save_hdr(const char *name, Size size, const std::vector<float> &rgb)
{
	stbi_write_hdr((folder / name).c_str(), size.width, size.height, 3, rgb.data());
	return folder / name;
}

static std::string read_whole(const Path &path)
{
	std::string bytes;
	check(read_file(path, MAX_TEXT_BYTES, bytes));
	return bytes;
}

static std::string hdr_header(const std::string &resolution)
{
	return "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n" + resolution + "\n";
}

// Red is coded as runs, and green and blue as literals. Every value is exact in both RGBE and half floats.
static std::vector<float> make_pattern(Size size, float gain = 1)
{
	std::vector<float> rgb(3 * area(size));
	for (size_t at = 0; at < rgb.size(); at++)
		rgb[at] = gain * static_cast<float>(128 + (at % 3 ? at : at / 30) % 127);
	return rgb;
}

static void test_radiance_values_are_exact()
{
	for (Size size : {Size{1, 1}, {7, 3}, {8, 1}, {1, 2048}, {2048, 2}, {300, 100}})
		expect_sky(save_hdr("shape.hdr", size, make_pattern(size)), size, make_pattern(size));
	constexpr Size SMALL = {16, 8};
	for (float gain : {0.0f, 0x1p-60f, 0x1p100f})
		expect_sky(save_hdr("gain.hdr", SMALL, make_pattern(SMALL, gain)), SMALL, make_pattern(SMALL, gain));
	// The sun is 2^25 times as bright as the rest, which are still normal halves. At 2^30 they are subnormal.
	for (float sun : {0x1.8p22f, 0x1.8p27f}) {
		std::vector<float> sunny = make_pattern(SMALL, 0x1p-10f);
		sunny[30] = sunny[31] = sunny[32] = sun;
		expect_sky(save_hdr("sun.hdr", SMALL, sunny), SMALL, sunny);
	}
	expect_sky(save("flat.hdr", hdr_header("-Y 2 +X 8") + std::string(64, '\x88')), {8, 2}, std::vector(48, 136.0f));
}

static void test_srgb_is_decoded()
{
	constexpr float MIDDLE_GRAY = 0.21586f; // code 128
	constexpr float HALF_ULP = 0x1p-11f;
	const uint8_t codes[] = {0, 10, 128, 255, 255, 255};
	stbi_write_png((folder / "codes.png").c_str(), 2, 1, 3, codes, 0);
	expect_sky(folder / "codes.png", {2, 1}, {0, 0.0030353f, MIDDLE_GRAY, 1, 1, 1}, HALF_ULP);

	// One grey pixel of 16 bits with the code 1, which 8 bits would lose.
	const std::string deep =
	    "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x10\0\0\0\0\x6a\xee\x47\x16"
	    "\0\0\0\x0eIDAT\x78\1\1\3\0\xfc\xff\0\0\1\0\4\0\2\x0b\x21\x8b\x71\0\0\0\0IEND\xae\x42\x60\x82"s;
	expect_sky(save("deep.png", deep), {1, 1}, std::vector(3, 1 / 65535.0f / 12.92f), HALF_ULP);

	stbi_write_jpg((folder / "gray.jpg").c_str(), 16, 8, 1, std::vector<uint8_t>(128, 128).data(), 95);
	expect_sky(folder / "gray.jpg", {16, 8}, std::vector(384, MIDDLE_GRAY), 0.02f);
}

#if WITH_EXR
static Path save_exr(const char *name, const Imf::Header &header, const Imf::Rgba *pixels)
{
	Imf::RgbaOutputFile file((folder / name).c_str(), header);
	file.setFrameBuffer(pixels, 1, 2);
	file.writePixels(1);
	return folder / name;
}

static void test_exr()
{
	Imf::Header header(2, 1);
	const Imf::Rgba odd[] = {{-5.0f, NAN, INFINITY}, {1.0f, 2.0f, 60000.0f}};
	expect_sky(save_exr("odd.exr", header, odd), {2, 1}, {0, 0, 0, 1, 2, 60000});
	const std::string whole = read_whole(folder / "odd.exr");
	expect_refusal(save("cut.exr", whole.substr(0, whole.size() - 4)), "");

	// ITU-R BT.2087's matrix takes Rec. 709's (1, 0.5, 0.25) to this colour in Rec. 2020.
	Imf::addChromaticities(header, {{0.708f, 0.292f}, {0.17f, 0.797f}, {0.131f, 0.046f}, {0.3127f, 0.329f}});
	const Imf::Rgba wide[] = {{0.8029f, 0.5317f, 0.2843f}, {1.0f, 1.0f, 1.0f}};
	expect_sky(save_exr("wide.exr", header, wide), {2, 1}, {1, 0.5f, 0.25f, 1, 1, 1}, 2e-3f);
}
#else
static void test_exr()
{
	expect_refusal(save("sky.exr", "v/1\1"), "make EXR=1");
}
#endif

// Only the header is read to tell the format, so an OpenEXR file can be of any length.
static void test_long_exr_reaches_its_reader()
{
	const Path path = save("long.exr", "v/1\1");
	std::filesystem::resize_file(path, uintmax_t{3} << 30); // a sparse file
	const std::string why = load_and_wait(path)->error.why;
	expect(!why.empty() && why.find(strerror(EFBIG)) == why.npos, "its length is no fault: " + why);
}

// The panorama is too wide for the device, and its odd width and height do not divide by 2.
static void test_shrunk_panorama_has_no_dark_seam()
{
	constexpr Size WHOLE = {DEVICE_SIDE + 1, 5};
	const Path path = folder / "panorama.jpg";
	stbi_write_jpg(path.c_str(), WHOLE.width, WHOLE.height, 1, std::vector<uint8_t>(area(WHOLE), 255).data(), 100);
	std::string xmp = "http://ns.adobe.com/xap/1.0/\0GPano:CroppedAreaLeftPixels='0' GPano:CroppedAreaTopPixels='0'"s;
	for (const char *name : {"FullPano", "CroppedAreaImage"})
		xmp += format(" GPano:%sWidthPixels='%d' GPano:%sHeightPixels='%d'", name, WHOLE.width, name, WHOLE.height);
	const size_t length = xmp.size() + 2;
	const std::string app1 = "\xff\xe1"s + static_cast<char>(length >> 8) + static_cast<char>(length) + xmp;
	constexpr Size HALVED = {DEVICE_SIDE / 2, 2};
	expect_sky(save("panorama.jpg", read_whole(path).insert(2, app1)), HALVED, std::vector(3 * area(HALVED), 1.0f),
	           0.01f);
}

static void test_truncated_files_are_refused()
{
	const std::string with_runs = read_whole(save_hdr("runs.hdr", {16, 2}, make_pattern({16, 2})));
	for (const std::string &whole : {with_runs, hdr_header("-Y 2 +X 8") + std::string(64, '\x88')})
		for (size_t length = 2; length < whole.size(); length++)
			expect_refusal(save("cut.hdr", whole.substr(0, length)), "cut off");
	std::vector<uint8_t> noise(64 * 64);
	for (size_t at = 0; at < noise.size(); at++)
		noise[at] = at * at % 251;
	stbi_write_png((folder / "noise.png").c_str(), 64, 64, 1, noise.data(), 0);
	stbi_write_jpg((folder / "noise.jpg").c_str(), 64, 64, 1, noise.data(), 95);
	for (const char *name : {"noise.png", "noise.jpg"}) {
		const std::string whole = read_whole(folder / name);
		expect_refusal(save(name, whole.substr(0, whole.size() / 2)), "cut off");
	}
}

static void test_bad_files_are_refused()
{
	for (const char *resolution : {"-Y 1 +X 16385", "-Y 8193 +X 16384", "-Y 2000000000 +X 2000000000"})
		expect_refusal(save("huge.hdr", hdr_header(resolution)), "16384x8192");
	for (const char *resolution : {"-Y 0 +X 8", "-Y 8 +X -8", "-Y 1 +X 99999999999", "+X 8 -X 8"})
		expect_refusal(save("absurd.hdr", hdr_header(resolution)), "size");
	expect_refusal(save("wide.hdr", hdr_header("-Y 1 +X 2049")), "device");
	expect_refusal(save("stuck.hdr", hdr_header("-Y 1 +X 8") + "\2\2\0\x08\0\0\0\0"s), "damaged");
	expect_refusal(save("empty.hdr", ""), "empty");
	expect_refusal(save("page.hdr", "<html>"), "not a Radiance");
	expect_refusal(folder / "missing.hdr", strerror(ENOENT));
	expect_refusal(folder, strerror(EISDIR));
	mkfifo((folder / "pipe.hdr").c_str(), 0600);
	expect_refusal(folder / "pipe.hdr", "not a regular file");
	for (const char *name : {"huge.hdr", "absurd.hdr", "empty.hdr", "page.hdr", "missing.hdr", "pipe.hdr"})
		expect(static_cast<bool>(check_sky(folder / name)), format("the quick check refuses %s", name));
}

// Each round drops a job at a later stage of its work.
static void test_cancelled_jobs_leave_the_newest_alone()
{
	constexpr Size LARGE = {512, 256}, SMALL = {9, 5};
	const Path hdr = save("large.hdr", hdr_header("-Y 256 +X 512") + std::string(4 * area(LARGE), '\x88'));
	const Path png = folder / "large.png", newest = save_hdr("newest.hdr", SMALL, make_pattern(SMALL));
	stbi_write_png(png.c_str(), LARGE.width, LARGE.height, 1, std::vector<uint8_t>(area(LARGE)).data(), 0);
	const Path cancelled[] = {hdr, png, folder / "missing.hdr"};
	for (int round = 0; round < 12; round++) {
		std::shared_ptr<SkyJob> job = start_sky_job(cancelled[round % 3].string(), DEVICE_SIDE);
		std::this_thread::sleep_for(std::chrono::milliseconds(round * round));
		job.reset();
		expect_sky(newest, SMALL, make_pattern(SMALL));
	}
}

int main()
{
	alarm(120); // a hang is a failure
	folder = make_scratch_folder();
	test_radiance_values_are_exact();
	test_srgb_is_decoded();
	test_exr();
	test_long_exr_reaches_its_reader();
	test_shrunk_panorama_has_no_dark_seam();
	test_truncated_files_are_refused();
	test_bad_files_are_refused();
	test_cancelled_jobs_leave_the_newest_alone();
	std::filesystem::remove_all(folder);
	puts("loader_test: passed");
}
