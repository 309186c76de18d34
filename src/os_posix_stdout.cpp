// Linux and macOS: standard output, which may be a film's pipe.
#include "os_system.h"

#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

bool stdout_is_terminal()
{
	return isatty(STDOUT_FILENO);
}

bool stderr_is_terminal()
{
	return isatty(STDERR_FILENO);
}

Error write_stdout(std::string_view bytes)
{
	int code = write_fully(STDOUT_FILENO, bytes);
	return code == EPIPE ? PIPE_CLOSED : code ? Error{format("cannot write to stdout: %s", strerror(code))} : Error{};
}

#ifdef __linux__
void widen_stdout()
{
	fcntl(STDOUT_FILENO, F_SETPIPE_SZ, 1 << 20);
}

// A film's rate is the pipe's, and half of that is the copy into it. So the pipe is lent the frame's whole pages,
// which are then given up, lest they be written again before they are read. What it will not take is written.
Error send_frame(std::string &bytes)
{
	const size_t page = sysconf(_SC_PAGESIZE),
	             head = std::min(-reinterpret_cast<uintptr_t>(bytes.data()) % page, bytes.size());
	if (Error error = write_stdout({bytes.data(), head}))
		return error;
	size_t sent = head, end = head + (bytes.size() - head) / page * page;
	for (ssize_t count = 0; sent < end && count >= 0; sent += std::max<ssize_t>(count, 0)) {
		iovec rest = {&bytes[sent], end - sent};
		count = vmsplice(STDOUT_FILENO, &rest, 1, 0);
	}
	Error error = write_stdout(std::string_view(bytes).substr(sent));
	if (sent > head)
		madvise(&bytes[head], end - head, MADV_DONTNEED);
	return error;
}
#else
void widen_stdout() {}

Error send_frame(std::string &bytes)
{
	return write_stdout(bytes);
}
#endif
