// Linux and macOS: files, the process and its signals.
#include "os_system.h"

#include <csignal>
#include <fcntl.h>
#include <sys/resource.h>
#include <thread>
#include <unistd.h>

int open_file(const Path &path, Opening how)
{
	int flags = how == Opening::READ ? O_RDONLY : how == Opening::WRITE ? O_WRONLY : O_WRONLY | O_CREAT | O_EXCL;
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

std::error_code replace_file(const Path &from, const Path &to)
{
	std::error_code failed;
	std::filesystem::rename(from, to, failed);
	return failed;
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

Strings start_process(std::span<char *const> argv)
{
	return {argv.begin() + 1, argv.end()};
}

size_t system_memory()
{
	return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

// The main thread may be deep in a driver or blocked on a pipe, so a thread of its own takes the signal. The program
// ends by the signal itself, so that a shell or a job runner sees how it ended.
static void await_signal(sigset_t signals, const std::function<void()> &last_words)
{
	int number = 0;
	sigwait(&signals, &number);
	wind_down(last_words, [=] {
		signal(number, SIG_DFL);
		pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
		raise(number);
	});
}

// Drivers do not check for memory or a thread that they were refused, so under a limit that is the likely cause.
static void explain_crashes()
{
	rlimit memory = {};
	if (getrlimit(RLIMIT_AS, &memory) != 0 || memory.rlim_cur == RLIM_INFINITY)
		return;
	for (int number : {SIGSEGV, SIGABRT})
		signal(number, [](int) {
			write_fully(STDERR_FILENO,
			            "isco: crashed, most likely because the limit on memory (ulimit -v) is too low\n");
			_Exit(EXIT_FAILURE);
		});
}

void catch_signals(const std::function<void()> &last_words)
{
	signal(SIGPIPE, SIG_IGN); // both are then errors that a write returns
	signal(SIGXFSZ, SIG_IGN);
	explain_crashes();
	before_dying(remove_unfinished);
	sigset_t signals;
	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	if (signal(SIGHUP, SIG_IGN) != SIG_IGN) { // which it is under nohup
		sigaddset(&signals, SIGHUP);
		signal(SIGHUP, SIG_DFL);
	}
	pthread_sigmask(SIG_BLOCK, &signals, nullptr);
	std::thread(await_signal, signals, last_words).detach();
}
