// Files put in the binary at build time, by assets/embed.sh.
#pragma once

#include <span>
#include <string_view>

struct EmbeddedFile {
	std::string_view path, contents;
};

extern const std::span<const EmbeddedFile> EMBEDDED_FILES;

// Empty if there is no such file.
inline std::string_view embedded(std::string_view path)
{
	for (const EmbeddedFile &file : EMBEDDED_FILES)
		if (file.path == path)
			return file.contents;
	return {};
}
