// The settings table of config.h, as a struct of values and as rows that describe them.
#pragma once

#include "config.h"
#include "file.h"
#include "shaders/choices.h"
#include "text.h"

struct Interval {
	double low, high; // equal means automatic
	bool operator==(const Interval &) const = default;
};

struct Settings {
#define GROUP(name)
#define NUMBER(name, value, ...) double name = value;
#define SCALE(name, value, ...) double name = value;
#define INTEGER(name, value, ...) int name = value;
#define SWITCH(name, value, ...) bool name = value;
#define CHOICE(name, value, ...) int name = value;
#define LIST(name, value, ...) int name = value;
#define SIZE(name, width, height, ...) Size name = {width, height};
#define INTERVAL(name, ...) Interval name = {};
#define FILENAME(name, value, ...) std::string name = value;
#include "settings_rows.h"

	bool operator==(const Settings &) const = default;
};

enum class Group { HOLE, DISK, CAMERA, QUALITY, SKY, LOOK, EFFECTS, CHANNELS, EDITOR, EDITOR_CAMERA, EXPORT, DISPLAY };
constexpr const char *GROUP_TITLES[] = {"Hole",    "Disk",     "Camera", "Quality",       "Sky",    "Look",
                                        "Effects", "Channels", "Editor", "Editor camera", "Export", "Display"};
const char *group_title(Group group);

enum class Kind { NUMBER, SCALE, INTEGER, SWITCH, CHOICE, LIST, SIZE, INTERVAL, FILENAME };

struct Setting {
	std::string name;
	const char *help;
	Kind kind;
	double least, most, step;
	Words names;
	Group group;
	// The field, of whichever type the kind has.
	double Settings::*number;
	int Settings::*integer;
	bool Settings::*on;
	Size Settings::*size;
	Interval Settings::*interval;
	std::string Settings::*path;
};

const std::vector<Setting> &all_settings();
const Setting *find_setting(std::string_view name); // null if there is none
Words setting_names();

// A relative file name starts at `folder`; Settings holds it as an absolute path.
Error parse_setting(Settings &settings, const Setting &setting, std::string_view text, const Path &folder = "");
std::string setting_text(const Settings &settings, const Setting &setting);
std::string setting_syntax(const Setting &setting); // what it accepts, for help
void copy_setting(Settings &to, const Settings &from, const Setting &setting);
bool is_built_in(const Setting &setting, const std::string &filename);

// Moves a value by some arrow-key steps. A file name steps through the built-in names and then its folder.
void adjust_setting(Settings &settings, const Setting &setting, double steps);

Error parse_list(std::string_view text, const Words &names, int &bits);
Error parse_pair(std::string_view text, double least, double most, Interval &pair); // A:B
double rounded_sum(double value, double change); // free of the noise that steps of 0.1 gather
