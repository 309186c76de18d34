// Errors, messages and the clock.
#include "base.h"

#include <chrono>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

std::string format(const char *pattern, ...)
{
	va_list arguments;
	va_start(arguments, pattern);
	char *text = nullptr;
	if (vasprintf(&text, pattern, arguments) < 0)
		abort();
	va_end(arguments);
	std::string result = text;
	free(text);
	return result;
}

void notice(const std::string &message)
{
	// A message can quote a user's text, which must neither break the line nor drive the terminal.
	std::string line = message;
	std::ranges::replace_if(
	    line, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
	fprintf(stderr, "isco: %s\n", line.c_str());
}

void die(const std::string &why, int status)
{
	notice(why);
	fflush(stdout);
	_Exit(status); // exit() would run destructors under the feet of our threads and the driver's
}

void check(const Error &error, int status)
{
	if (error)
		die(error.why, status);
}

Error blame(const std::string &culprit, const Error &error)
{
	return error ? Error{culprit + ": " + error.why} : Error{};
}

double seconds_now()
{
	static const auto start = std::chrono::steady_clock::now();
	return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

int nearest_int(double value)
{
	return static_cast<int>(std::lround(std::clamp(value, -2e9, 2e9)));
}
