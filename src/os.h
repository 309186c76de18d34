// Files and streams: all that is asked of the operating system.
#pragma once

#include "base.h"

#include <filesystem>

using Path = std::filesystem::path;

Error read_file(const Path &path, size_t most_bytes, std::string &contents);

// The file appears whole or not at all: an old one stays until the new one is safely on disk.
// `before_it_appears` may wait for other files, or call it off.
Error write_file(const Path &path, std::string_view contents, const std::function<Error()> &before_it_appears = {});
Error check_writable(const Path &path);

// Returns 0, or errno.
int write_fully(int descriptor, std::string_view bytes);

// Makes an empty file or a folder named for the date and time, which no other process can also have made.
Error claim_new_file(const Path &folder, const std::string &prefix, const std::string &extension, Path &path);
Error claim_new_folder(const Path &folder, Path &path);

Path absolute_path(const Path &path, const Path &start = "");
Path real_path(const Path &path);           // with every link followed, even one to a file that is not there yet
std::string extension_of(const Path &path); // in lower case, with no dot

// It differs once the file has been changed, replaced or removed.
using FileStamp = std::pair<std::filesystem::file_time_type, uintmax_t>;
FileStamp stamp_of(const Path &path);

const Error PIPE_CLOSED = {"the reader has closed the pipe"};
Error write_stdout(std::string_view bytes);
Error send_frame(std::string &bytes); // the same, faster, and it spoils the bytes
void widen_stdout();                  // if it is a pipe

// From now on, SIGINT, SIGTERM and SIGHUP end the program within a second. Call it before any thread starts.
void catch_signals(const std::function<void()> &last_words);
Error despite_interrupt(const std::function<Error()> &work); // once begun, it is given a moment to finish
void mark_unfinished(const Path &path, bool unfinished);     // such a file or folder is removed at an early end
