// The stb libraries are compiled in, with only the decoders that we offer.
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STB_IMAGE_IMPLEMENTATION
#include <stb/stb_image.h>

#if WITH_DEFLATE
#include <libdeflate.h>

// Its quickest level still beats stb's own compressor on size.
static unsigned char *deflated(const unsigned char *bytes, int count, int *deflated_count, int)
{
	libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
	size_t room = libdeflate_zlib_compress_bound(nullptr, count);
	auto *result = compressor ? static_cast<unsigned char *>(malloc(room)) : nullptr;
	if (result)
		*deflated_count = static_cast<int>(libdeflate_zlib_compress(compressor, bytes, count, result, room));
	libdeflate_free_compressor(compressor);
	return result;
}

#define STBIW_ZLIB_COMPRESS deflated
#define STBIW_CRC32(bytes, count) libdeflate_crc32(0, bytes, count)
#endif
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

// By default it tries five filters on every row. One alone is less work.
[[maybe_unused]] static const int PNG_FILTER = stbi_write_force_png_filter = 1;
