// What the observers and the coasting camera share.
#pragma once

#include "scene.h"

// The frame of one who passes this frame with a four-velocity, by a pure boost.
Tetrad boosted(const Tetrad &frame, const FourVector &velocity);

double deepest_distance(const Settings &settings); // that a falling camera may reach
Camera coasted(const Settings &settings, const Camera &start);
