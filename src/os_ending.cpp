// Ending early, with no file left half written.
#include "os_system.h"

#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

constexpr auto GRACE = LONGEST_FAREWELL / 2; // for frames that are being written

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
void remove_unfinished()
{
	ending.guard.lock();
	std::error_code failed;
	for (const Path &path : ending.unfinished)
		std::filesystem::remove_all(path, failed);
}

void hold_interrupts()
{
	std::unique_lock lock(ending.guard);
	while (ending.begun)
		ending.changed.wait(lock);
	ending.holds++;
}

void release_interrupts()
{
	std::scoped_lock lock(ending.guard);
	ending.holds--;
	ending.changed.notify_all();
}

Error despite_interrupt(const std::function<Error()> &work)
{
	hold_interrupts();
	Error error = work();
	release_interrupts();
	return error;
}

void wind_down(const std::function<void()> &last_words, const std::function<void()> &end)
{
	auto finish = [=] {
		remove_unfinished();
		end();
	};
	std::thread([=] {
		std::this_thread::sleep_for(LONGEST_FAREWELL);
		finish();
	}).detach();
	std::unique_lock lock(ending.guard);
	ending.begun = true;
	ending.changed.wait_for(lock, GRACE, [] { return ending.holds == 0; });
	lock.unlock();
	last_words();
	finish();
}
