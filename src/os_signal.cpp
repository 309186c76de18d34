// Ending early. The main thread may be deep in a driver or blocked on a pipe, so a thread of its own takes the signal.
#include "os.h"

#include <condition_variable>
#include <csignal>
#include <mutex>
#include <set>
#include <sys/resource.h>
#include <thread>
#include <unistd.h>

using namespace std::chrono_literals;

constexpr auto GRACE = 500ms;                // for frames that are being written
constexpr auto LONGEST_FAREWELL = GRACE * 2; // with the last words, which may be to a pipe that nobody reads

static struct Ending {
	std::mutex guard;
	std::condition_variable changed;
	std::set<Path> unfinished;
	int holds;
	bool begun;
} &ending = *new Ending(); // never destroyed, since a signal may come as the program exits

void mark_unfinished(const Path &path, bool unfinished)
{
	std::scoped_lock lock(ending.guard);
	if (unfinished)
		ending.unfinished.insert(path);
	else
		ending.unfinished.erase(path);
}

// It keeps the lock, so that nothing more is begun.
static void remove_unfinished()
{
	ending.guard.lock();
	std::error_code failed;
	for (const Path &path : ending.unfinished)
		std::filesystem::remove_all(path, failed);
}

Error despite_interrupt(const std::function<Error()> &work)
{
	std::unique_lock lock(ending.guard);
	ending.changed.wait(lock, [] { return !ending.begun; });
	ending.holds++;
	lock.unlock();
	Error error = work();
	lock.lock();
	ending.holds--;
	ending.changed.notify_all();
	return error;
}

// By the signal itself, so that a shell or a job runner sees how it ended.
static void end_by(int number, sigset_t signals)
{
	remove_unfinished();
	signal(number, SIG_DFL);
	pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
	raise(number);
}

static void await_signal(sigset_t signals, const std::function<void()> &last_words)
{
	int number = 0;
	sigwait(&signals, &number);
	std::thread([=] {
		std::this_thread::sleep_for(LONGEST_FAREWELL);
		end_by(number, signals);
	}).detach();
	std::unique_lock lock(ending.guard);
	ending.begun = true;
	ending.changed.wait_for(lock, GRACE, [] { return ending.holds == 0; });
	lock.unlock();
	last_words();
	end_by(number, signals);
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
	std::at_quick_exit(remove_unfinished);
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
