// Compiles the stb libraries: the JPEG and PNG decoders, the picture encoders and the font rasteriser.
#include "image_readers.h"

#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STB_IMAGE_IMPLEMENTATION
#include <stb/stb_image.h>

// Repeats the body of stbi_load_16_from_memory(), because that does not tell how far it has read.
std::shared_ptr<uint16_t[]> decode_photo(std::string_view file, int channels, size_t &stopped_at)
{
	stbi__context input;
	stbi__start_mem(&input, reinterpret_cast<const stbi_uc *>(file.data()), static_cast<int>(file.size()));
	Size size = {};
	int channels_in_file = 0;
	// NOLINTNEXTLINE(clang-analyzer-unix.Malloc): stb_image leaks the 8-bit picture if there is no memory to widen it
	uint16_t *codes = stbi__load_and_postprocess_16bit(&input, &size.width, &size.height, &channels_in_file, channels);
	stopped_at = input.img_buffer - input.img_buffer_original;
	return {codes, stbi_image_free};
}

#if WITH_DEFLATE
#include <libdeflate.h>

// Replaces stb's own zlib compressor. libdeflate's fastest level is quicker, and still makes smaller files.
static unsigned char *compress_zlib(const unsigned char *bytes, int length, int *compressed_length, int)
{
	libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
	const size_t capacity = libdeflate_zlib_compress_bound(nullptr, length);
	auto *compressed = compressor ? static_cast<unsigned char *>(malloc(capacity)) : nullptr;
	if (compressed)
		*compressed_length =
		    static_cast<int>(libdeflate_zlib_compress(compressor, bytes, length, compressed, capacity));
	libdeflate_free_compressor(compressor);
	return compressed;
}

#define STBIW_ZLIB_COMPRESS compress_zlib
#define STBIW_CRC32(bytes, count) libdeflate_crc32(0, bytes, count)
#endif
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

// By default stb tries all five PNG filters on every row. Using only filter 1, Sub, is faster.
[[maybe_unused]] static const int PNG_FILTER = stbi_write_force_png_filter = 1;
