// Errors, messages and the clock.
#include "base.h"

#include <chrono>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <mutex>

std::string format(const char *pattern, ...)
{
	va_list arguments, again;
	va_start(arguments, pattern);
	va_copy(again, arguments);
	std::string text(127, 0);
	const size_t length = vsnprintf(text.data(), text.size() + 1, pattern, arguments);
	const bool was_cut = length > text.size();
	text.resize(length);
	if (was_cut)
		vsnprintf(text.data(), length + 1, pattern, again);
	va_end(again);
	va_end(arguments);
	return text;
}

void warn(const std::string &message)
{
	// A message can quote a user's text, which must neither break the line nor drive the terminal.
	std::string line = message;
	std::ranges::replace_if(
	    line, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
	fprintf(stderr, "isco: %s\n", line.c_str());
}

static std::vector<void (*)()> last_acts;

void before_dying(void (*act)())
{
	last_acts.push_back(act);
}

void die(const std::string &why, int status)
{
	static std::recursive_mutex first; // of the threads that come here
	first.lock();
	warn(why);
	while (!last_acts.empty()) {
		auto act = last_acts.back();
		last_acts.pop_back();
		act();
	}
	fflush(nullptr);
	_Exit(status); // exit() would run destructors under the feet of our threads and the driver's
}

// The standard library throws when the system will not give it memory or a thread.
void die_of_exception()
{
	static std::mutex first; // of the threads that come here
	first.lock();
	try {
		if (std::exception_ptr thrown = std::current_exception())
			std::rethrow_exception(thrown);
	} catch (const std::bad_alloc &) {
		die("out of memory");
	} catch (const std::system_error &failure) {
		bool for_thread = failure.code() == std::errc::resource_unavailable_try_again;
		die(for_thread ? "cannot start a thread: the limit on memory or on processes is too low" : failure.what());
	} catch (const std::exception &failure) {
		die(failure.what());
	}
	abort();
}

void check(const Error &error, int status)
{
	if (error)
		die(error.why, status);
}

Error with_context(const std::string &culprit, const Error &error)
{
	return error ? Error{culprit + ": " + error.why} : Error{};
}

double seconds_now()
{
	static const auto start = std::chrono::steady_clock::now();
	return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

int round_to_int(double value)
{
	return static_cast<int>(std::lround(std::clamp(value, -2e9, 2e9)));
}
