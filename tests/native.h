// Helpers for the tests that are C++ programs.
#pragma once

#include "os.h"

#include <cstdio>
#include <cstdlib>

inline void expect(bool condition, const std::string &claim)
{
	if (condition)
		return;
	fprintf(stderr, "FAILED: %s\n", claim.c_str());
	_Exit(EXIT_FAILURE);
}

inline Path make_scratch_folder()
{
	std::string name = std::filesystem::temp_directory_path() / "isco-test-XXXXXX";
	expect(mkdtemp(name.data()), "a scratch folder can be made");
	return std::filesystem::canonical(name);
}
