// Expands config.h's table of keys. No other file reads it, so changing a key recompiles only this one.
#include "ui.h"

std::span<const KeyBinding> key_bindings()
{
	static const KeyBinding BINDINGS[] = {
#define KEY(key, action, argument, help) {key, Action::action, argument, help},
#define HEADING(title) {"", Action::NONE, "", title},
#define NOTE(label, help) {label, Action::NONE, "", help},
#include "config.h"
	};
	return BINDINGS;
}
