// The line profile's sums, for C++ and GLSL.
#pragma once

const int PATCHES_IN_GROUP = 5, BIN_THREADS = 128;
const int PROFILE_ROUNDS = 4;          // of cutting, the first included
const int MOST_PATCHES_TO_CUT = 16384; // so a round has at most as many patches as these have cells

// A bin is a fixed-point number of several words, the least first. Whole numbers add to the same in any order.
const int BIN_WORDS = 4, BIN_FRACTION_BITS = 96;
