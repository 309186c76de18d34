// Keystrokes, and the table in config.h that gives them their meanings.
#include "ui_parts.h"

constexpr KeyBinding BINDINGS[] = {
#define KEY(key, action, argument, help) {key, Action::action, argument, help},
#define HEADING(title)
#include "config.h"
#undef KEY
#undef HEADING
};

std::string key_name(Modifiers modifiers, const std::string &key)
{
	return std::string(modifiers.ctrl ? "ctrl+" : "") + (modifiers.alt ? "alt+" : "") +
	       (modifiers.shift ? "shift+" : "") + key;
}

static Error parse_key(std::string key, Keystroke &keystroke)
{
	constexpr std::pair<const char *, const char *> ALIASES[] = {
	    {"esc", "escape"}, {"return", "enter"}, {"del", "delete"}, {"pgup", "pageup"}, {"pgdn", "pagedown"}};
	Modifiers modifiers = {};
	auto take = [&](std::string_view prefix, bool &held) {
		bool found = key.size() > prefix.size() && lowercase(key).starts_with(prefix);
		key.erase(0, found ? prefix.size() : 0);
		held |= found;
		return found;
	};
	while (take("ctrl+", modifiers.ctrl) || take("alt+", modifiers.alt) || take("shift+", modifiers.shift)) {
	}

	bool character = code_points(key).size() == 1;
	if (!character || modifiers.ctrl || modifiers.alt)
		key = lowercase(key);
	else if (std::exchange(modifiers.shift, false))
		key = uppercase(key);
	for (auto [alias, name] : ALIASES)
		key = key == alias ? name : key;
	if (!character && !std::ranges::count(split(KEY_NAMES), key))
		return unknown_name("key", split(KEY_NAMES), key);
	keystroke.name = key_name(modifiers, key);
	keystroke.place = lowercase(keystroke.name);
	return {};
}

Error parse_keys(std::string_view text, std::vector<Keystroke> &keys)
{
	for (const std::string &word : split(text, " \t\r\n"))
		if (Error error = parse_key(word, keys.emplace_back()))
			return error;
	return {};
}

const KeyBinding *binding_for(const Keystroke &key)
{
	for (const KeyBinding &binding : BINDINGS)
		if (binding.action != Action::MOVE && binding.key == key.name)
			return &binding;
	for (const KeyBinding &binding : BINDINGS)
		if (binding.action == Action::MOVE && binding.key == key.place)
			return &binding;
	return nullptr;
}

std::string key_for(Action action)
{
	auto found = std::ranges::find(BINDINGS, action, &KeyBinding::action);
	return found == std::end(BINDINGS) ? "(no key)" : found->key;
}
