// Text as people type it: lines, words, numbers and names.
#pragma once

#include "base.h"

#include <functional>
#include <span>
#include <string_view>
#include <vector>

using Words = std::vector<std::string>;

// Calls `read` for each line that holds more than a comment, and puts "source:line" before its error.
using LineReader = std::function<Error(std::string_view line, int number)>;
Error read_lines(std::string_view text, const std::string &source, const LineReader &read);

std::string_view trim(std::string_view text);
std::string_view strip_comment(std::string_view line);
Words split(std::string_view text, std::string_view separators = " \t");
std::string join(std::span<const std::string> words, std::string_view separator);
std::string lowercase(std::string_view text);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
std::u32string code_points(std::string_view utf8);

// A value that a scene file could not hold bare goes in double quotes, with \" \\ \n and \r.
std::string quote(const std::string &value);
Error unquote(std::string_view rest_of_line, std::string &value);

// A user's text, shortened and in quotes, for a message.
std::string cite(std::string_view text);

Error parse_number(std::string_view text, double least, double most, double &number);
Error parse_integer(std::string_view text, int least, int most, int &integer);
std::string number_text(double number); // the shortest that reads back exactly

// Names match in any letter case, with - and _ alike.
std::string canonical_name(std::string_view name);
int find_name(const Words &names, std::string_view name); // -1 if absent
std::string closest_name(const Words &names, std::string_view name);
Error unknown_name(const std::string &kind, const Words &names, std::string_view name);
