// Moves a camera, by orbiting or by flying, in fixed steps so that it goes the same way at any frame rate.
#pragma once

#include "camera.h"

enum Move { AHEAD, BACK, RIGHT, LEFT, RISE, SINK, LOOK_RIGHT, LOOK_LEFT, LOOK_UP, LOOK_DOWN, MOVE_COUNT };
constexpr const char *MOVE_NAMES = "ahead back right left rise sink look-right look-left look-up look-down";

struct Pilot {
	std::array<bool, MOVE_COUNT> held;
	std::array<int, MOVE_COUNT> ticks_owed; // a tap too brief for any frame to see still moves
	vec3s velocity;                         // in distances from the hole, each second
	vec2s look;                             // degrees of mouse look, right and up, still to turn
	double stride;                          // the head bob's phase
};

void start_move(Pilot &pilot, int move);
int move_axis(const Pilot &pilot, Move positive); // 1, 0 or -1: each move is followed by its opposite
bool is_moving(const Pilot &pilot);

// One TICK. With `looking` off, the look keys are left for another use.
void tick_pilot(Pilot &pilot, Settings &settings, bool looking);
void settle_camera(Pilot pilot, Settings &settings); // to where it would stop if every key were let go

void drag_camera(Pilot &pilot, Settings &settings, vec2s heights);
void zoom_camera(Settings &settings, double factor);
double head_bob(const Pilot &pilot, const Settings &settings); // degrees of pitch
