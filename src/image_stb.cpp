// The stb libraries are compiled in, with only the decoders that we offer.
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STB_IMAGE_IMPLEMENTATION
#include <stb/stb_image.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

// By default it tries five filters on every row. One alone is less work.
[[maybe_unused]] static const int PNG_FILTER = stbi_write_force_png_filter = 1;
