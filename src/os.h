// Files, streams, signals and a GL context with no window: all that differs between systems. Text is UTF-8.
#pragma once

#include "base.h"

#include <filesystem>

// It is made from UTF-8. On Windows, the standard one may take a plain string to be in some other code.
struct Path : std::filesystem::path {
	Path() = default;
	Path(const std::filesystem::path &other) : path(other) {}
	Path(std::string_view text) : path(std::u8string(text.begin(), text.end())) {}
	Path(const std::string &text) : Path(std::string_view(text)) {}
	Path(const char *text) : Path(std::string_view(text)) {}
	Path parent_path() const { return path::parent_path(); }
	friend Path operator/(Path folder, const Path &name) { return folder /= name; }
};

Error read_file(const Path &path, size_t most_bytes, std::string &contents);

// Writes a file atomically: it appears whole or not at all, and an old one stays until the new one is on disk.
Error write_file(const Path &path, std::string_view contents);
Error write_file(const Path &path, std::string_view contents, const std::function<Error()> &before_it_appears);

// write_file() in two steps, so that files can be written in parallel and still appear in order.
struct StagedFile {
	Path path;
	Path temporary; // empty for a device or a pipe, which is written at once
};

Error stage_file(const Path &path, std::string_view contents, StagedFile &file);
Error commit_file(const StagedFile &file);
void discard_file(const StagedFile &file);
Error check_writable(const Path &path);

// Makes an empty file or a folder named for the date and time, which no other process can also have made.
Error create_unique_file(const Path &folder, const std::string &prefix, const std::string &extension, Path &path);
Error create_unique_folder(const Path &folder, Path &path);

Path absolute_path(const Path &path, const Path &start = "");
Path home_folder();
Path typed_path(std::string_view text);     // with ~ for the home folder
Path real_path(const Path &path);           // with every link followed, even one to a file that is not there yet
Path folded_path(const Path &path);         // the same for any two spellings that the system takes as one
std::string extension_of(const Path &path); // in lower case, with no dot

// It differs once the file has been changed, replaced or removed.
using FileStamp = std::pair<std::filesystem::file_time_type, uintmax_t>;
FileStamp file_stamp(const Path &path);

// If the reader has closed the pipe, as `head` does, the error's status is EXIT_SUCCESS.
const Error PIPE_CLOSED = {"the reader has closed the pipe", EXIT_SUCCESS};
Error write_stdout(std::string_view bytes);
Error send_frame(std::string &bytes); // the same, faster, and it spoils the bytes
void widen_stdout();                  // if it is a pipe

bool stdout_is_terminal();
bool stderr_is_terminal();

Strings start_process(std::span<char *const> argv); // prepares the streams, and gives the arguments after the name
size_t system_memory();

// OpenGL 4.4 with no window shown. Opening leaves the context current, and gives what finds its functions, or null.
using GlFunction = void (*)();
using GlLoader = GlFunction (*)(const char *name);
Error count_offscreen_devices(int &count);
GlLoader open_offscreen_context(int device, bool debug);
void close_offscreen_context();

// From now on, an interrupt, a request to end or a hang-up ends the program within a second. Call it before any thread
// starts.
void catch_signals(const std::function<void()> &last_words);
Error despite_interrupt(const std::function<Error()> &work); // once begun, it is given a moment to finish
void hold_interrupts();    // an interrupt waits up to half a second for the release; blocks if one has already come
void release_interrupts();
void mark_unfinished(const Path &path, bool unfinished);     // such a file or folder is removed at an early end
