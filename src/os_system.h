// The interface between os.cpp, which is portable, and os_posix.cpp or os_windows.cpp.
#pragma once

#include "os.h"

// Each system provides these. Descriptors are binary and not inherited. A failure returns -1 or false, and sets errno.
enum class OpenMode { READ, WRITE, CREATE_EXCLUSIVE };
int open_file(const Path &path, OpenMode mode);
bool flush_to_disk(int descriptor);
bool is_closed_pipe(int errno_value); // call it straight after the write that failed
bool may_write(const Path &path);
int replace_file(const Path &from, const Path &to); // an atomic rename, which returns 0 or errno

// os.cpp provides these.
void remove_unfinished(); // only as the program ends: afterwards mark_unfinished() blocks for ever
void handle_interrupt(void (*on_interrupt)(), void (*terminate)()); // does not return
