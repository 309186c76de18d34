// The os layer on Linux and macOS: files, standard output and signals.
#include "os_system.h"

#include <csignal>
#include <fcntl.h>
#include <sys/mman.h>
#include <thread>
#include <unistd.h>

// ---- Files and paths ----

int open_file(const Path &path, OpenMode mode)
{
	int flags = mode == OpenMode::READ ? O_RDONLY : O_WRONLY;
	if (mode == OpenMode::CREATE_EXCLUSIVE)
		flags |= O_CREAT | O_EXCL;
	return open(path.c_str(), flags | O_CLOEXEC, 0666);
}

bool flush_to_disk(int descriptor)
{
	return fsync(descriptor) == 0;
}

bool may_write(const Path &path)
{
	return access(path.c_str(), W_OK) == 0;
}

int replace_file(const Path &from, const Path &to)
{
	return rename(from.c_str(), to.c_str()) == 0 ? 0 : errno;
}

Path home_folder()
{
	const char *home = getenv("HOME");
	return home ? home : "";
}

Path typed_path(std::string_view text)
{
	return text.starts_with("~/") && !home_folder().empty() ? home_folder() / text.substr(2) : Path(text);
}

Path folded_path(const Path &path)
{
#ifdef __APPLE__
	return lowercase(path.string());
#else
	return path;
#endif
}

// ---- The process ----

Strings start_process(std::span<char *const> argv)
{
	return {argv.begin() + 1, argv.end()};
}

size_t system_memory()
{
	return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

bool stdout_is_terminal()
{
	return isatty(STDOUT_FILENO);
}

bool stderr_is_terminal()
{
	return isatty(STDERR_FILENO);
}

bool is_closed_pipe(int errno_value)
{
	return errno_value == EPIPE;
}

#ifdef __linux__
void enlarge_stdout_pipe()
{
	fcntl(STDOUT_FILENO, F_SETPIPE_SZ, 1 << 20);
}

// On a fast GPU the pipe limits a film's frame rate. vmsplice gives it references to the frame's pages in place of a
// copy, which raises that rate by half. Partial pages, and any that vmsplice refuses, are written as usual.
Error send_frame(std::string &bytes)
{
	const size_t page = sysconf(_SC_PAGESIZE);
	const size_t pages_start = std::min(-reinterpret_cast<uintptr_t>(bytes.data()) % page, bytes.size());
	const size_t pages_end = pages_start + (bytes.size() - pages_start) / page * page;
	if (Error error = write_stdout({bytes.data(), pages_start}))
		return error;
	size_t sent = pages_start;
	while (sent < pages_end) {
		const iovec rest = {&bytes[sent], pages_end - sent};
		const ssize_t count = vmsplice(STDOUT_FILENO, &rest, 1, 0);
		if (count < 0)
			break;
		sent += count;
	}
	Error error = write_stdout(std::string_view(bytes).substr(sent));
	// The reader may not have read the pages yet. Discarding them keeps the allocator from writing to them again.
	if (sent > pages_start)
		madvise(&bytes[pages_start], pages_end - pages_start, MADV_DONTNEED);
	return error;
}
#else
void enlarge_stdout_pipe() {}

Error send_frame(std::string &bytes)
{
	return write_stdout(bytes);
}
#endif

// ---- Signals ----

static sigset_t caught_signals;
static int received_signal;

// The program ends by the signal itself, so that a shell or a job runner sees how it ended.
static void reraise_signal()
{
	signal(received_signal, SIG_DFL);
	pthread_sigmask(SIG_UNBLOCK, &caught_signals, nullptr);
	raise(received_signal);
}

// The main thread may be deep in a driver or blocked on a pipe, so a dedicated thread takes the signal.
static void wait_for_signal(void (*on_interrupt)())
{
	sigwait(&caught_signals, &received_signal);
	handle_interrupt(on_interrupt, reraise_signal);
}

void catch_signals(void (*on_interrupt)())
{
	// With these ignored, a closed pipe or a full quota is an error that write() returns.
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	before_dying(remove_unfinished);
	sigemptyset(&caught_signals);
	sigaddset(&caught_signals, SIGINT);
	sigaddset(&caught_signals, SIGTERM);
	if (signal(SIGHUP, SIG_IGN) != SIG_IGN) { // under nohup, SIGHUP stays ignored
		sigaddset(&caught_signals, SIGHUP);
		signal(SIGHUP, SIG_DFL);
	}
	pthread_sigmask(SIG_BLOCK, &caught_signals, nullptr);
	std::thread(wait_for_signal, on_interrupt).detach();
}
