// Everything that differs between operating systems: files and paths, the standard streams, interrupts, and an OpenGL
// context with no window. os.cpp has the portable part, and the Makefile adds os_posix* or os_windows*.
#pragma once

#include "base.h"

#include <filesystem>

// ---- Paths ----

// A path that reads strings as UTF-8. On Windows, std::filesystem::path would read them in the user's code page.
struct Path : std::filesystem::path {
	Path() = default;
	Path(const std::filesystem::path &other) : path(other) {}
	Path(std::string_view text) : path(std::u8string(text.begin(), text.end())) {}
	Path(const std::string &text) : Path(std::string_view(text)) {}
	Path(const char *text) : Path(std::string_view(text)) {}
	Path parent_path() const { return path::parent_path(); }
	friend Path operator/(Path folder, const Path &name) { return folder /= name; }
};

Path home_folder();                                           // empty if it is not known
Path typed_path(std::string_view text);                       // expands a leading ~/ to the home folder
Path absolute_path(const Path &path, const Path &start = ""); // a relative path begins at `start`
Path real_path(const Path &path);           // follows every symbolic link, even to a file that does not exist yet
Path folded_path(const Path &path);         // folds letter case on the systems that ignore it, for comparing paths
std::string extension_of(const Path &path); // in lower case, without the dot

// ---- Files ----

Error read_file(const Path &path, size_t max_bytes, std::string &contents);   // refuses a longer file
Error read_file_start(const Path &path, size_t count, std::string &contents); // reads at most `count` bytes

// Writes a file atomically: it appears whole or not at all, and an old one stays until the new one is on disk.
Error write_file(const Path &path, std::string_view contents);
Error check_writable(const Path &path);

// write_file() in two steps, so that files can be written in parallel and still appear in order.
struct StagedFile {
	Path path;
	Path temporary; // empty for a device or a pipe, which is written at once
};

Error stage_file(const Path &path, std::string_view contents, StagedFile &file);
Error commit_file(const StagedFile &file);
void discard_file(const StagedFile &file);

// These create an empty file or folder that is named after the date and time, and never reuse an existing one.
Error create_unique_file(const Path &folder, const std::string &prefix, const std::string &extension, Path &path);
Error create_unique_folder(const Path &folder, Path &path);

// A file's stamp changes when the file is modified, replaced or removed.
struct FileStamp {
	std::filesystem::file_time_type modified;
	uintmax_t size = 0;
	bool operator==(const FileStamp &) const = default;
};

FileStamp file_stamp(const Path &path); // {} unless it is a regular file

// ---- The process ----

Strings start_process(std::span<char *const> argv); // prepares the console, and returns the arguments after argv[0]
size_t system_memory();                             // in bytes

// If the reader has closed the pipe, as `head` does, the error's status is EXIT_SUCCESS.
Error write_stdout(std::string_view bytes);
Error send_frame(std::string &bytes); // a faster write_stdout() for large buffers, which destroys their contents
void enlarge_stdout_pipe();           // enlarges the pipe's buffer, if standard output is a pipe
bool stdout_is_terminal();
bool stderr_is_terminal();

// ---- Interrupts ----

// Makes SIGINT, SIGTERM, SIGHUP or Ctrl+C end the program within a second: held work may finish, `on_interrupt` runs on
// another thread, and unfinished files are removed. Call it before any thread starts.
void catch_signals(void (*on_interrupt)());

// An interrupt waits up to half a second for the work between these calls. After one, hold_interrupts() never returns.
void hold_interrupts();
void release_interrupts();

// An unfinished file or folder is removed if the program is interrupted or dies.
void mark_unfinished(const Path &path, bool unfinished);

// ---- Memory ----

void trim_heap(); // gives the heap's free pages back to the system, which glibc does not do by itself

// ---- OpenGL 4.4 with no window ----

using GlFunction = void (*)();
using GlLoader = GlFunction (*)(const char *name);

Error count_offscreen_devices(int &count);
GlLoader open_offscreen_context(int device, bool debug); // makes the context current; returns null on failure
bool open_shared_context(int index); // for another thread; it shares objects with the first. Indices count from 1
void use_shared_context(int index);  // makes that context current on the calling thread, or none for index 0
void close_offscreen_context();      // closes the shared ones too
