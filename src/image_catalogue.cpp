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

constexpr Column COLUMNS[] = {{"ra", "ra raj2000 ra-icrs radeg ra-deg", {-360, 360}},
                              {"dec", "dec dej2000 de-icrs dedeg dec-deg decdeg", {-90, 90}},
                              {"mag", "mag vmag gmag phot-g-mean-mag magnitude", {-30, 40}},
                              {"kelvin", "kelvin teff", {0, 1e9}}};
constexpr int RA = 0, DEC = 1, MAG = 2, KELVIN = 3;

// Where each of those is, by its own name first. A unit may follow in brackets.
static std::array<int, 4> find_columns(Words names)
{
	std::array<int, 4> places = {-1, -1, -1, -1};
	for (std::string &name : names)
		name.resize(std::min(name.find_first_of("(["), name.size()));
	for (int column = 0; column < 4; column++)
		for (const std::string &alias : split(COLUMNS[column].aliases))
			places[column] = places[column] < 0 ? find_name(names, alias) : places[column];
	return places;
}

static bool is_empty(const std::string &cell)
{
	return cell.find_first_not_of('-') == std::string::npos ||
	       (isalpha(cell.back() & 0x7f) && find_name(split("nan null na n/a none"), cell) >= 0);
}

static std::array<float, 3> toward(double ra, double dec)
{
	return {single(std::cos(dec) * std::cos(ra)), single(std::cos(dec) * std::sin(ra)), single(std::sin(dec))};
}

// A star with no magnitude has no light to show, and is counted in `skipped`.
static Error read_star(const Table &table, const Words &cells, std::array<int, 4> places, std::vector<Star> &stars,
                       int &skipped)
{
	std::array<double, 4> values = {};
	for (int column = 0; column < 4; column++) {
		const auto &[name, aliases, range] = COLUMNS[column];
		if (places[column] >= 0 && !is_empty(cells[places[column]])) {
			if (Error error =
			        parse_number(table_number(table, cells[places[column]]), range.low, range.high, values[column]))
				return blame(name, error);
		} else if (column != KELVIN) {
			skipped++;
			return column == MAG ? Error{} : Error{format("%s is empty", name)};
		}
	}
	if (stars.size() == MAX_STARS)
		return {format("too many stars: the limit is %d", MAX_STARS)};
	stars.push_back({toward(values[RA] * DEGREE, values[DEC] * DEGREE), single(values[MAG]), single(values[KELVIN])});
	return {};
}

Error read_catalogue(std::string_view text, const std::string &source, const Cancelled &cancelled,
                     std::vector<Star> &stars, int &skipped)
{
	std::array<int, 4> places = {};
	Table table = {.is_header =
	                   [&](const Words &names) {
		                   std::array<int, 4> found = find_columns(names);
		                   bool whole = found[RA] >= 0 && found[DEC] >= 0 && found[MAG] >= 0;
		                   places = whole ? found : places;
		                   return whole;
	                   },
	               .header_needs = "the columns ra, dec and mag"};
	Error error = read_table(text, source, table, [&](const Words &cells) {
		return stars.size() % 4096 == 0 && cancelled() ? Error{"cancelled"}
		                                               : read_star(table, cells, places, stars, skipped);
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
			stars.push_back({place, single(CATALOGUE_LIMIT + std::log10(1 + made++ / real) / FIELD_SLOPE),
			                 single(3600 * std::pow(3.2, chance()))});
	}
	return stars;
}
