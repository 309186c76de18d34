// Expands config.h's settings table into the default values and the descriptors. No other file reads the table's
// defaults, ranges or help, so a change to one of those recompiles only this file.
#include "scene.h"

#define WITH_VALUES // see shaders/scene_rows.h

// clang-format off
Settings::Settings()
{
#define GROUP(name)
#define NUMBER(name, value, ...)       name = value;
#define SCALE(name, value, ...)        name = value;
#define AUTO(name, value, ...)         name = value;
#define AUTO_SCALE(name, value, ...)   name = value;
#define INTEGER(name, value, ...)      name = value;
#define SWITCH(name, value, ...)       name = value;
#define CHOICE(name, value, ...)       name = value;
#define LIST(name, value, ...)         name = value;
#define SIZE(name, width, height, ...) name = {width, height};
#define INTERVAL(name, ...)            name = {};
#define FILENAME(name, value, ...)     name = value;
#define TEXT(name, value, ...)         name = value;
#include "shaders/scene_rows.h"
}
// clang-format on

static Setting &add_row(std::vector<Setting> &table, Group group, const char *field, const char *help, Kind kind,
                        const char *names = "", double least = 0, double most = 0, double step = 1)
{
	return table.emplace_back(Setting{canonical_name(field), help, kind, least, most, step, split(names), group});
}

// clang-format off
static std::vector<Setting> make_table()
{
	std::vector<Setting> table;
	Group group = Group::HOLE;
#define ROW(name, ...) add_row(table, group, #name, __VA_ARGS__)
#define GROUP(name) group = Group::name;
#define NUMBER(name, value, least, most, step, help)     ROW(name, help, Kind::NUMBER, "", least, most, step).number = &Settings::name;
#define SCALE(name, value, least, most, step, help)      ROW(name, help, Kind::SCALE, "", least, most, step).number = &Settings::name;
#define AUTO(name, value, least, most, step, help)       ROW(name, help, Kind::NUMBER, "auto", least, most, step).number = &Settings::name;
#define AUTO_SCALE(name, value, least, most, step, help) ROW(name, help, Kind::SCALE, "auto", least, most, step).number = &Settings::name;
#define INTEGER(name, value, least, most, help)          ROW(name, help, Kind::INTEGER, "", least, most).integer = &Settings::name;
#define SWITCH(name, value, help)                        ROW(name, help, Kind::SWITCH, "off on").on = &Settings::name;
#define CHOICE(name, value, names, help)                 ROW(name, help, Kind::CHOICE, names).integer = &Settings::name;
#define LIST(name, value, names, help)                   ROW(name, help, Kind::LIST, names).integer = &Settings::name;
#define SIZE(name, width, height, least, help)           ROW(name, help, Kind::SIZE, "", least, MAX_SIDE).size = &Settings::name;
#define INTERVAL(name, help)                             ROW(name, help, Kind::INTERVAL).interval = &Settings::name;
#define FILENAME(name, value, names, help)               ROW(name, help, Kind::FILENAME, names).path = &Settings::name;
#define TEXT(name, value, help)                          ROW(name, help, Kind::TEXT).text = &Settings::name;
#include "shaders/scene_rows.h"
#undef ROW
	return table;
}
// clang-format on

const std::vector<Setting> &all_settings()
{
	static const std::vector<Setting> table = make_table();
	return table;
}

const char *preset_text(int preset)
{
	return PRESETS[preset];
}
