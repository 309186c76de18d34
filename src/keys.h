// Keystrokes, and the table in config.h that gives them their meanings.
#pragma once

#include "text.h"

// clang-format off
enum class Action {
	SET, NEXT, PREVIOUS, EFFECT,
	HELP, HIDE, CANCEL, QUIT, SAVE, UNDO, REDO, EXPORT, SCREENSHOT, PLAY, PROBE,
	ROW, PANEL, ADJUST, TYPE, RESET,
	MOVE, HOME, AXIS_VIEW,
	ADD, DUPLICATE, DELETE, SELECT, MATERIAL, AXIS, NUDGE,
};
// clang-format on

struct Binding {
	const char *key;
	Action action;
	const char *argument, *help;
};

extern const std::span<const Binding> BINDINGS;

struct Keystroke {
	std::string name;  // the character typed, or a key's name, after its modifiers
	std::string place; // the letter that the key has on a US keyboard, if any
};

constexpr const char *KEY_NAMES =
    "escape enter tab backspace insert delete right left down up pageup pagedown home end "
    "space f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12";

struct Modifiers {
	bool ctrl, alt, shift;
};

std::string key_name(Modifiers modifiers, const std::string &key);
Error parse_keys(std::string_view text, std::vector<Keystroke> &keys);

// What was typed comes first; only a key that means nothing else moves the camera. Null if neither is bound.
const Binding *binding_for(const Keystroke &key);
std::string key_for(Action action); // the first that is bound to it, for hints
