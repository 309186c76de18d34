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
	printf 'alignas(4) static constexpr char FILE_%d[] = ""\n' "$count"
	od -A n -v -t o1 "$file" | sed -e 's/ *$//' -e 's/  */\\/g' -e 's/.*/"&"/'
	echo ';'
done

echo 'static constexpr EmbeddedFile FILES[] = {'
count=0
for file; do
	count=$((count + 1))
	printf '{"%s", {FILE_%d, sizeof FILE_%d - 1}},\n' "${file#"$build"/}" "$count" "$count"
done
echo '};'
echo 'const std::span<const EmbeddedFile> EMBEDDED_FILES = FILES;'
