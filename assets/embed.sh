#!/bin/sh
# usage: embed.sh BUILD FILE...
# Prints the C++ that puts each file in the binary, by the assembler's .incbin directive.
# A file's name there is its path, without the build directory in front.
set -eu
build=$1
shift

echo '#include "base.h"'

# .data is the one section that ELF, COFF and Mach-O all spell alike. SPIR-V needs the alignment.
count=0
for file; do
	count=$((count + 1))
	printf 'asm(".data\\n .balign 4\\n embedded_%d: .incbin \\"%s\\"\\n .byte 0\\n .text");\n' "$count" "$file"
	printf 'extern const char FILE_%d[] asm("embedded_%d");\n' "$count" "$count"
done

echo 'static constexpr EmbeddedFile FILES[] = {'
count=0
for file; do
	count=$((count + 1))
	printf '{"%s", {FILE_%d, %d}},\n' "${file#"$build"/}" "$count" $(($(wc -c <"$file")))
done
echo '};'
echo 'const std::span<const EmbeddedFile> EMBEDDED_FILES = FILES;'
