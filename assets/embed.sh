#!/bin/sh
# usage: embed.sh BUILD FILE...
# Prints the C++ that puts each file in the binary, under its path less the build folder's name.
set -eu
build=$1
shift

echo '#include "base.h"'
count=0
for file; do
	count=$((count + 1))
	printf 'asm(".pushsection .rodata; .balign 4; file%d: .incbin \\"%s\\"; .popsection");\n' "$count" "$file"
	printf 'extern "C" const char file%d[];\n' "$count"
done

echo 'static constexpr EmbeddedFile FILES[] = {'
count=0
for file; do
	count=$((count + 1))
	printf '{"%s", {file%d, %d}},\n' "${file#"$build"/}" "$count" "$(wc -c <"$file")"
done
echo '};'
echo 'const std::span<const EmbeddedFile> EMBEDDED_FILES = FILES;'
