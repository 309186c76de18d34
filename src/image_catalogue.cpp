// Star catalogues, as spreadsheets and archives export them; and the built-in one.
#include "image_codecs.h"
#include "shaders/sky_lighting.h"

#include <numbers>
#include <random>

constexpr double DEGREE = std::numbers::pi / 180;
constexpr int FIELD_STARS = 120000;
constexpr double CATALOGUE_LIMIT = 6.5, FIELD_SLOPE = 0.42; // in magnitudes, and decades more stars for each

struct Column {
	const char *name, *aliases;
	Interval range;
};

constexpr Column COLUMNS[] = {{"ra", "rarad ra decimal-raj2000 raj2000 ra-icrs radeg ra-deg", {-360, 360}},
                              {"dec", "decrad dec decimal-dej2000 dej2000 de-icrs dedeg dec-deg decdeg", {-90, 90}},
                              {"mag", "mag vmag v-mag gmag phot-g-mean-mag magnitude", {-30, 40}},
                              {"kelvin", "kelvin teff", {0, 1e9}}};
constexpr int RA = 0, DEC = 1, MAG = 2, KELVIN = 3;
constexpr double COOLEST_STAR = 100; // anything less is a misread thousands separator

struct StarColumns {
	std::array<int, 4> places = {-1, -1, -1, -1};
	std::array<double, 4> scales = {1, 1, 1, 1};
};

// Degrees in a unit of angle; 0 if it is not one.
static double degrees_in(std::string unit)
{
	std::erase_if(unit, [](char c) { return !is_letter(c); });
	auto among = [&](const char *names) { return !unit.empty() && find_name(split(names), unit) >= 0; };
	return among("h hr hrs hour hours")               ? 15
	       : among("rad radian radians rarad decrad") ? 1 / DEGREE
	                                                  : among("d deg degree degrees double float real");
}

// By the first alias that is there. A unit may follow in brackets.
static StarColumns find_columns(Strings names)
{
	StarColumns layout;
	Strings units;
	for (std::string &name : names) {
		size_t end = std::min(name.find_first_of("(["), name.size());
		units.push_back(name.substr(end));
		name = (name.starts_with('_') && name.ends_with("J2000") ? "decimal" : "") +
		       name.substr(0, end); // as VizieR marks them
	}
	for (int column = 0; column < 4; column++)
		for (const std::string &alias : split(COLUMNS[column].aliases))
			if (int place = find_name(names, alias); layout.places[column] < 0 && place >= 0) {
				double unit = std::max(degrees_in(alias), degrees_in(units[place]));
				layout.places[column] = place;
				layout.scales[column] = column <= DEC && unit > 0 ? unit : 1;
			}
	return layout;
}

// Archives put lines of units or of types under the header.
static bool take_units(const Strings &cells, StarColumns &layout)
{
	double ra = degrees_in(cells[layout.places[RA]]), dec = degrees_in(cells[layout.places[DEC]]);
	if (ra == 0 || dec == 0 || cells[layout.places[RA]].find_first_of("0123456789") != std::string::npos)
		return false;
	layout.scales = {std::max(ra, layout.scales[RA]), std::max(dec, layout.scales[DEC]), 1, 1};
	return true;
}

static bool is_empty(const std::string &cell)
{
	return cell.find_first_not_of('-') == std::string::npos ||
	       (is_letter(cell.back()) && find_name(split("nan null na n/a none"), cell) >= 0);
}

static std::array<float, 3> toward(double ra, double dec)
{
	return {to_float(std::cos(dec) * std::cos(ra)), to_float(std::cos(dec) * std::sin(ra)), to_float(std::sin(dec))};
}

// A star with no magnitude has no light to show, and is counted in `skipped`.
static Error read_star(const Table &table, const Strings &cells, const StarColumns &layout, std::vector<Star> &stars,
                       int &skipped)
{
	const auto &[places, scales] = layout;
	std::array<double, 4> values = {};
	for (int column = 0; column < 4; column++) {
		const auto &[name, aliases, range] = COLUMNS[column];
		if (places[column] >= 0 && !is_empty(cells[places[column]])) {
			if (Error error = parse_number(table_number(table, cells[places[column]]), range.low / scales[column],
			                               range.high / scales[column], values[column]))
				return with_context(column <= DEC ? format("%s, as a decimal", name) : name, error);
			values[column] *= scales[column];
		} else if (column != KELVIN) {
			skipped++;
			return column == MAG ? Error{} : Error{format("%s is empty", name)};
		}
	}
	if (values[KELVIN] > 0 && values[KELVIN] < COOLEST_STAR)
		return {format("kelvin: %g is below %g", values[KELVIN], COOLEST_STAR)};
	if (stars.size() == MAX_STARS)
		return {format("too many stars: the limit is %d", MAX_STARS)};
	stars.push_back(
	    {toward(values[RA] * DEGREE, values[DEC] * DEGREE), to_float(values[MAG]), to_float(values[KELVIN])});
	return {};
}

Error read_catalogue(std::string_view text, const std::string &source, const Cancelled &cancelled,
                     std::vector<Star> &stars, int &skipped)
{
	StarColumns layout;
	auto is_header = [&](const Strings &names) {
		StarColumns found = find_columns(names);
		bool whole = found.places[RA] >= 0 && found.places[DEC] >= 0 && found.places[MAG] >= 0;
		layout = whole ? found : layout;
		return whole;
	};
	Table table = {.is_header = is_header, .header_needs = "all of the columns ra, dec and mag"};
	Error error = read_table(text, source, table, [&](const Strings &cells) {
		if (stars.size() % 4096 == 0 && cancelled())
			return Error{"cancelled"};
		return stars.empty() && take_units(cells, layout) ? Error{} : read_star(table, cells, layout, stars, skipped);
	});
	return error || !stars.empty() ? error : Error{source + ": there is no star in it"};
}

// The real ones, over a made-up field of fainter ones that crowds toward the Milky Way.
std::vector<Star> built_in_stars()
{
	std::vector<Star> stars;
	int skipped = 0;
	check(read_catalogue(
	    embedded("assets/stars.csv"), "assets/stars.csv", [] { return false; }, stars, skipped));
	const double real = static_cast<double>(stars.size());
	std::minstd_rand generator; // its sequence is the same everywhere, as a distribution's is not
	auto chance = [&] { return static_cast<double>(generator()) / std::minstd_rand::modulus; };
	for (int made = 0; made < FIELD_STARS;) {
		double ra = 360 * DEGREE * chance();
		std::array<float, 3> place = toward(ra, std::asin(2 * chance() - 1));
		double height = (place[0] * GALACTIC_POLE.x + place[1] * GALACTIC_POLE.y + place[2] * GALACTIC_POLE.z) / 0.2;
		if (chance() < 0.35 + 0.65 / (1 + height * height))
			stars.push_back({place, to_float(CATALOGUE_LIMIT + std::log10(1 + made++ / real) / FIELD_SLOPE),
			                 to_float(3600 * std::pow(3.2, chance()))});
	}
	return stars;
}
