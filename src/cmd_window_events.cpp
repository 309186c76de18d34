// The window's keys, mouse and drops, on their way to the interface.
#include "cmd_window.h"

static std::string named_key(int key)
{
	constexpr int NAMED_RUN = GLFW_KEY_END - GLFW_KEY_ESCAPE + 1; // KEY_NAMES starts in GLFW's order
	static const Strings names = split(KEY_NAMES);
	if (key >= GLFW_KEY_ESCAPE && key <= GLFW_KEY_END)
		return names[key - GLFW_KEY_ESCAPE];
	if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12)
		return names[NAMED_RUN + 1 + key - GLFW_KEY_F1];
	return key == GLFW_KEY_KP_ENTER ? "enter" : "";
}

static void take(const std::function<void(Interface &ui, Document &document)> &input)
{
	feed(*window.session, input);
	window.exposed = true;
}

static void press(const std::string &name, const std::string &place = "")
{
	take([&](Interface &ui, Document &document) { press_key(ui, document, {name, place, window.repeating}); });
}

// The character that a key has on a US keyboard, and on this one.
static std::string place_of(int key)
{
	return key > GLFW_KEY_SPACE && key <= GLFW_KEY_GRAVE_ACCENT ? lowercase(std::string{static_cast<char>(key)}) : "";
}

static std::string printed_on(int key, int scancode)
{
	const char *printed = glfwGetKeyName(key, scancode);
	return printed ? lowercase(printed) : "";
}

// A character may come long after its key, or never, so whatever goes by a key's place is done here: moving the
// camera, and every letter of an alphabet that the table of keys does not have.
static void press_place(const std::string &place, const std::string &printed, bool shift)
{
	constexpr std::string_view PLAIN = ",.[]", SHIFTED = "<>{}";
	const size_t mark = PLAIN.find(place);
	if (printed.size() != 1 && (is_letter(place[0]) || mark != PLAIN.npos))
		press(!shift ? place : mark == PLAIN.npos ? uppercase(place) : std::string{SHIFTED[mark]}, place);
	else if (!binding_for({shift ? uppercase(printed) : printed}) && binding_for({"", place}))
		press("", place);
}

// Command serves as ctrl, as a Mac's users expect.
static void on_key(GLFWwindow *, int key, int scancode, int action, int mods)
{
	Interface &ui = window.session->ui;
	const std::string place = place_of(key), named = named_key(key);
	window.repeating = action == GLFW_REPEAT;
	if (action == GLFW_RELEASE)
		return release_key(ui.pilot, place);
	const Modifiers modifiers = {(mods & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER)) != 0, (mods & GLFW_MOD_ALT) != 0,
	                             (mods & GLFW_MOD_SHIFT) != 0};
	const std::string printed = printed_on(key, scancode);
	for (int letter = GLFW_KEY_A; letter <= GLFW_KEY_Z; letter++) // the layout may have changed
		ui.key_labels[place_of(letter)] = printed_on(letter, 0);
	if (!named.empty())
		press(key_name(modifiers, named));
	else if (!place.empty() && (modifiers.ctrl || modifiers.alt)) // these type no character
		press(key_name(modifiers, printed.size() == 1 ? printed : place));
	else if (!place.empty() && !ui.typing)
		press_place(place, printed, modifiers.shift != ((mods & GLFW_MOD_CAPS_LOCK) != 0));
}

static void on_character(GLFWwindow *, unsigned code)
{
	press(code == ' ' ? "space" : std::filesystem::path(std::u32string(1, code)).string());
}

static void on_cursor(GLFWwindow *, double x, double y)
{
	Interface &ui = window.session->ui;
	Size size = {};
	glfwGetWindowSize(window.handle, &size.width, &size.height);
	window.cursor =
	    make_vec2(x * ui.screen.width / std::max(size.width, 1), y * ui.screen.height / std::max(size.height, 1));
	window.exposed |= move_mouse(ui, window.session->document, window.cursor);
	if (ui.drag && ui.drag->on_row)
		take([](Interface &same, Document &document) { drag_row(same, document, window.cursor); });
}

static void on_button(GLFWwindow *, int button, int action, int)
{
	if (button == GLFW_MOUSE_BUTTON_LEFT && action == GLFW_PRESS)
		take([](Interface &ui, Document &document) { press_mouse(ui, document, window.cursor); });
	else if (button == GLFW_MOUSE_BUTTON_LEFT)
		take([](Interface &ui, Document &document) { release_mouse(ui, document, window.cursor); });
}

static void on_drop(GLFWwindow *, int count, const char **paths)
{
	for (const char *path : std::span(paths, count))
		take([&](Interface &ui, Document &document) { drop_file(ui, document, path); });
}

static void on_close(GLFWwindow *)
{
	glfwSetWindowShouldClose(window.handle, GLFW_FALSE);
	take(request_quit);
}

void listen_to_window()
{
	glfwSetInputMode(window.handle, GLFW_LOCK_KEY_MODS, GLFW_TRUE);
	glfwSetKeyCallback(window.handle, on_key);
	glfwSetCharCallback(window.handle, on_character);
	glfwSetMouseButtonCallback(window.handle, on_button);
	glfwSetCursorPosCallback(window.handle, on_cursor);
	glfwSetScrollCallback(window.handle, [](GLFWwindow *, double, double up) {
		take([&](Interface &ui, Document &document) { turn_wheel(ui, document, window.cursor, up); });
	});
	glfwSetDropCallback(window.handle, on_drop);
	glfwSetWindowCloseCallback(window.handle, on_close);
	glfwSetWindowRefreshCallback(window.handle, [](GLFWwindow *) { window.exposed = true; });
}
