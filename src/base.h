// What every file needs: errors, messages, sizes and the clock.
#pragma once

#include <cstddef>
#include <string>
#include <utility>

// Why something failed, as one line for the user. Empty means that it did not.
struct [[nodiscard]] Error {
	std::string why;
	explicit operator bool() const { return !why.empty(); }
};

constexpr int EXIT_USAGE = 2;

struct Size {
	int width, height;
	bool operator==(const Size &) const = default;
};

[[gnu::format(printf, 1, 2)]] std::string format(const char *pattern, ...);
void notice(const std::string &message);
[[noreturn]] void die(const std::string &why, int status = EXIT_FAILURE);
void check(const Error &error, int status = EXIT_FAILURE);
Error blame(const std::string &culprit, const Error &error);
double seconds_now();

constexpr size_t area(Size size)
{
	return static_cast<size_t>(size.width) * size.height;
}

constexpr int divide_up(int count, int by)
{
	return (count + by - 1) / by;
}

constexpr Size divide_up(Size size, int by)
{
	return {divide_up(size.width, by), divide_up(size.height, by)};
}

// The remainder that is never negative, for stepping round a list.
constexpr int wrap(int index, int count)
{
	return (index % count + count) % count;
}

int nearest_int(double value);
