// What each system's own files give the rest of this layer.
#pragma once

#include "os.h"

#include <chrono>

// Descriptors are binary, and not inherited. A failure is negative or false, and sets errno.
enum class Opening { READ, WRITE, NEW };
int open_file(const Path &path, Opening how);
bool flush_to_disk(int descriptor);
bool may_write(const Path &path);
std::error_code replace_file(const Path &from, const Path &to); // in one step

// What they need of it in turn.
constexpr std::chrono::milliseconds LONGEST_FAREWELL(1000); // which may be to a pipe that nobody reads

int write_fully(int descriptor, std::string_view bytes); // 0, or errno
void remove_unfinished();
void wind_down(const std::function<void()> &last_words, const std::function<void()> &end); // the second must not return
