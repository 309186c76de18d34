// Stars: reads a catalogue, makes the built-in one, and sorts either into the quadtree that the star shaders search.
#include "image_readers.h"

#include <numbers>
#include <random>
#include <thread>
#include <tuple>

constexpr double RADIANS_PER_DEGREE = std::numbers::pi / 180, DEGREES_PER_HOUR = 15;

// ---- A catalogue's columns ----

// The order matters: RA and DEC come first, and everything from MAGNITUDE on is a plain number.
enum Quantity { RA, DEC, COORDINATES, MAGNITUDE, KELVIN, LOG_KELVIN, B_MINUS_V, BP_MINUS_RP, QUANTITY_COUNT };

struct QuantityInfo {
	// The names that Gaia, VizieR, SIMBAD, HYG and astropy give it, as squeeze_name() spells them. Where a catalogue
	// has several, the earliest in the list is used.
	std::string_view names;
	Interval range; // of a plain number
};

constexpr QuantityInfo QUANTITIES[QUANTITY_COUNT] = {
    {" ra raj2000 raicrs ra2000 rightascension alphaj2000 alpha coordra "},
    {" dec dej2000 decj2000 deicrs decicrs de2000 dec2000 de decl declination deltaj2000 delta coorddec "},
    {" coord1 coord coords coordinates radec "},
    {" mag vmag gmag photgmeanmag magnitude magv fluxv vmagnitude apparentmagnitude appmag hpmag vtmag magg fluxg v g ",
     {-30, 100}},
    {" kelvin teff teffgspphot teffval temperature effectivetemperature ", {0, 1e9}},
    {" logteff ", {2, 9}},
    {" bv ci bminusv colorindex colourindex ", {-100, 100}},
    {" bprp ", {-100, 100}},
};

struct AngleUnit {
	const char *names;
	double degrees;
};

constexpr AngleUnit ANGLE_UNITS[] = {{"d deg degree degrees dms", 1},
                                     {"h hr hrs hour hours hourangle hms", DEGREES_PER_HOUR},
                                     {"rad radian radians", 1 / RADIANS_PER_DEGREE},
                                     {"arcmin", 1 / 60.0},
                                     {"arcsec", 1 / 3600.0},
                                     {"mas", 1 / 3600e3}};

struct StarColumn {
	const TableColumn *column;                 // null if the catalogue lacks this quantity
	double unit_degrees;                       // for an angle; 0 if the catalogue gives no unit
	std::tuple<bool, size_t, bool, bool> rank; // compared in order; lower is a better fit
};

using StarColumns = std::array<StarColumn, QUANTITY_COUNT>;

// Keeps only letters and digits, in lower case, so that RA_ICRS, RAICRS and _RA.icrs are one name.
static std::string squeeze_name(std::string_view name)
{
	std::string squeezed;
	for (char c : lowercase(name))
		if (is_letter(c) || (c >= '0' && c <= '9'))
			squeezed += c;
	return squeezed;
}

// Finds a unit in text such as "h:m:s" or "J2000, deg". Returns 0 if there is none.
static double find_angle_unit(std::string_view text)
{
	for (const std::string &word : split(text, " ,;"))
		for (const AngleUnit &unit : ANGLE_UNITS)
			if (is_one_of(squeeze_name(word), unit.names))
				return unit.degrees;
	return 0;
}

static StarColumn match_star_column(const TableColumn &column, int quantity)
{
	constexpr size_t MAX_NAME_LENGTH = 24;
	const std::string name = squeeze_name(column.name);
	// Find the longest prefix of the name that is in the quantity's list.
	size_t length = std::min(name.size(), MAX_NAME_LENGTH) + 1, place_in_list = std::string_view::npos;
	while (place_in_list == std::string_view::npos && --length > 0)
		place_in_list = QUANTITIES[quantity].names.find(" " + name.substr(0, length) + " ");
	// Only an angle's unit may follow, as in HYG's "rarad". One letter is no unit: VizieR's "RAh" is just the hours.
	const std::string suffix = name.substr(length);
	const double named_unit = quantity <= DEC && suffix.size() > 1 ? find_angle_unit(suffix) : 0;
	if (length == 0 || (!suffix.empty() && named_unit == 0))
		return {};
	// SIMBAD gives the frame in brackets, and it may be galactic, ecliptic or B1950.
	if (quantity == COORDINATES && is_one_of(column.unit.substr(0, 3), "gal sga ecl fk4"))
		return {};
	const double stated_unit = find_angle_unit(column.unit), unit = stated_unit > 0 ? stated_unit : named_unit;
	// In VizieR, "GMAG" or "VMag" is the absolute magnitude, and "_RAJ2000" is the decimal form of "RAJ2000".
	const bool may_be_absolute = name.size() == 4 && (column.name.ends_with("MAG") || column.name.ends_with("Mag"));
	return {&column, unit, {may_be_absolute, place_in_list, unit == 0, !column.name.starts_with('_')}};
}

static StarColumns find_star_columns(std::span<const TableColumn> columns)
{
	StarColumns found = {};
	for (const TableColumn &column : columns)
		for (int quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
			const StarColumn match = match_star_column(column, quantity);
			if (match.column && (!found[quantity].column || match.rank < found[quantity].rank))
				found[quantity] = match;
		}
	if (found[RA].column && found[DEC].column)
		found[COORDINATES] = {};
	return found;
}

static HeaderMatch match_star_header(std::span<const TableColumn> columns)
{
	const StarColumns found = find_star_columns(columns);
	const bool has_position = (found[RA].column && found[DEC].column) || found[COORDINATES].column;
	return has_position && found[MAGNITUDE].column ? HeaderMatch::FULL : HeaderMatch::NONE;
}

// ---- A catalogue's rows ----

constexpr double NOT_MEASURED = 90; // catalogues write a magnitude or a colour that was not measured as 99 or so

struct CatalogueReader {
	TableReader table;
	StarColumns columns;
	std::vector<Star> stars;
	bool ra_unit_known; // whether any right ascension was in a stated unit, or in hours and minutes
	int without_position, without_magnitude, suns; // rows that were left out
};

// Parses a decimal angle, or a sexagesimal one such as "-00 30 00", "02:45:00.0" or "2h45m". With no unit given,
// a sexagesimal right ascension is in hours and any other angle is in degrees. A sexagesimal one sets `unit_degrees`.
static Error parse_angle(const std::string &text, Quantity axis, double &unit_degrees, double &degrees)
{
	const double limit = axis == RA ? 360 : 90;
	if (looks_numeric(text)) {
		const double scale = unit_degrees > 0 ? unit_degrees : 1;
		const double bound = std::ceil(limit / scale * 100) / 100; // rounded up, as pi / 2 may be in a file
		Error error = parse_number(text, -bound, bound, degrees);
		degrees *= scale;
		return error;
	}
	std::string spaced = replace_all(replace_all(text, ",", "."), "\u2212", "-");
	const bool says_hours = spaced.find('h') != std::string::npos;
	const bool says_degrees = spaced.find('d') != std::string::npos || spaced.find("\u00b0") != std::string::npos;
	const bool in_hours = says_hours || (axis == RA && !says_degrees && unit_degrees != 1);
	unit_degrees = in_hours ? DEGREES_PER_HOUR : 1;
	for (std::string_view symbol : {"deg", "\u00b0", "\u2032", "\u2033"})
		spaced = replace_all(spaced, symbol, " ");
	const bool negative = spaced.starts_with('-');
	const Strings fields = split(spaced.substr(negative || spaced.starts_with('+') ? 1 : 0), " :hdms'\"");
	bool valid = !fields.empty() && fields.size() <= 3;
	degrees = 0;
	for (size_t index = 0; valid && index < fields.size(); index++) {
		double value = 0;
		valid = !parse_number(fields[index], 0, index == 0 ? limit : 60, value);
		valid &= index + 1 == fields.size() || value == std::floor(value);
		degrees += (negative ? -value : value) * unit_degrees / std::pow(60, index);
	}
	if (!valid || std::abs(degrees) > limit)
		return {quoted_excerpt(text) + (axis == RA ? " is not a right ascension" : " is not a declination")};
	return {};
}

// Reads the current row, and leaves alone the values that it lacks.
static Error read_quantities(CatalogueReader &reader, std::array<double, QUANTITY_COUNT> &values)
{
	std::array<std::string, QUANTITY_COUNT> texts;
	for (int quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
		const TableColumn *column = reader.columns[quantity].column;
		if (!column)
			continue;
		std::string &text = texts[quantity];
		Error error = read_cell(reader.table, *column, CellType::NUMBER, text);
		if (text == "None" || text == "none" || text == "No Coord.")
			text.clear();
		if (const Interval range = QUANTITIES[quantity].range; !error && quantity >= MAGNITUDE && !text.empty())
			error = parse_number(text, range.low, range.high, values[quantity]);
		if (error)
			return with_context(column->name, error);
	}
	if (const std::string &both = texts[COORDINATES]; !both.empty()) { // as SIMBAD's "02 45 00.0 +12 30 00"
		const size_t sign = both.find_first_of("+-", 1);
		const size_t middle = std::min(sign < both.size() ? sign : both.find(' '), both.size());
		texts[RA] = trim(std::string_view(both).substr(0, middle));
		texts[DEC] = trim(std::string_view(both).substr(middle));
		reader.ra_unit_known = true;
	}
	if (texts[RA].empty() && texts[DEC].empty())
		return {};
	for (Quantity axis : {RA, DEC}) {
		const std::string name = axis == RA ? "ra" : "dec";
		if (texts[axis].empty())
			return {name + " is empty"};
		double unit_degrees = reader.columns[axis].unit_degrees;
		if (Error error = parse_angle(texts[axis], axis, unit_degrees, values[axis]))
			return with_context(name, error);
		reader.ra_unit_known |= axis == RA && unit_degrees > 0;
	}
	return {};
}

// Takes the temperature that the row gives, or else estimates it from a colour index. Returns 0 if there is neither.
static double star_temperature(const std::array<double, QUANTITY_COUNT> &values)
{
	if (values[KELVIN] > 0)
		return values[KELVIN];
	if (values[LOG_KELVIN] > 0)
		return std::pow(10, values[LOG_KELVIN]);
	if (std::abs(values[B_MINUS_V]) < NOT_MEASURED) { // Ballesteros (2012)
		const double x = 0.92 * std::max(values[B_MINUS_V], -0.5);
		return 4600 * (1 / (x + 1.7) + 1 / (x + 0.62));
	}
	// Gaia's colour index uses the fit for dwarfs of Mucciarelli, Bellazzini and Massari (2021).
	if (std::abs(values[BP_MINUS_RP]) < NOT_MEASURED) {
		const double x = std::clamp(values[BP_MINUS_RP], -0.6, 5.0);
		return 5040 / (0.4929 + 0.5092 * x - 0.0353 * x * x);
	}
	return 0;
}

static Error read_star(CatalogueReader &reader)
{
	constexpr double MIN_KELVIN = 100; // a lower value has a thousands separator that was read as a decimal point
	constexpr Interval SUN_MAGNITUDES = {-27, -26};
	std::array<double, QUANTITY_COUNT> values = {};
	values.fill(NAN);
	if (Error error = read_quantities(reader, values))
		return error;
	if (values[KELVIN] > 0 && values[KELVIN] < MIN_KELVIN)
		return {format("kelvin: %g is below %g", values[KELVIN], MIN_KELVIN)};
	const double magnitude = values[MAGNITUDE];
	if (std::isnan(values[RA]))
		reader.without_position++;
	else if (std::isnan(magnitude) || magnitude >= NOT_MEASURED)
		reader.without_magnitude++;
	else if (magnitude > SUN_MAGNITUDES.low && magnitude < SUN_MAGNITUDES.high)
		reader.suns++;
	else if (reader.stars.size() == MAX_STARS)
		return {format("too many stars: the limit is %d", MAX_STARS)};
	else
		reader.stars.push_back({values[RA], values[DEC], to_float(magnitude), to_float(star_temperature(values))});
	return {};
}

// Right ascensions with no unit are in degrees, unless all lie from 0 to 24. Then they are hours if the catalogue has
// the HYG database's column "proper". They are ambiguous if, as degrees, the stars would form a narrow north-south
// strip.
static Error resolve_ra_unit(CatalogueReader &reader)
{
	constexpr size_t MIN_STRIP_STARS = 5;
	constexpr double MIN_STRIP_ASPECT = 3;
	Interval ra = {INFINITY, -INFINITY}, dec = ra;
	for (const Star &star : reader.stars) {
		ra = {std::min(ra.low, star.ra), std::max(ra.high, star.ra)};
		dec = {std::min(dec.low, star.dec), std::max(dec.high, star.dec)};
	}
	if (reader.ra_unit_known || ra.low < 0 || ra.high > 24)
		return {};
	for (const TableColumn &column : reader.table.columns) {
		if (squeeze_name(column.name) == "proper") {
			for (Star &star : reader.stars)
				star.ra *= DEGREES_PER_HOUR;
			return {};
		}
	}
	if (reader.stars.size() >= MIN_STRIP_STARS && ra.high > ra.low &&
	    dec.high - dec.low > MIN_STRIP_ASPECT * (ra.high - ra.low))
		return {
		    "every right ascension is from 0 to 24, so they may be in hours: name the column 'ra [h]' or 'ra [deg]'"};
	return {};
}

Error read_catalogue(std::string_view text, const std::string &source, std::vector<Star> &stars, Strings &notices)
{
	CatalogueReader reader = {};
	if (Error error = open_table(reader.table, text, source, match_star_header, "all of the columns ra, dec and mag"))
		return error;
	while (next_row(reader.table)) {
		if (reader.table.row_count == 1)
			reader.columns = find_star_columns(reader.table.columns);
		if (Error error = read_star(reader))
			return with_context(line_location(reader.table.lines), error);
	}
	if (reader.table.error)
		return reader.table.error;
	if (reader.stars.empty())
		return {source + ": there is no star in it"};
	if (Error error = resolve_ra_unit(reader))
		return with_context(source, error);

	if (reader.without_position > 0)
		notices.push_back(format("rows left out for having no position: %d", reader.without_position));
	if (reader.without_magnitude > 0)
		notices.push_back(format("rows left out for having no magnitude: %d", reader.without_magnitude));
	if (reader.suns > 0)
		notices.push_back("the Sun is left out");
	if (!reader.table.notice.empty())
		notices.push_back(reader.table.notice);
	stars = std::move(reader.stars);
	return {};
}

// ---- The quadtree ----
//
// Each face of a cube holds a quadtree. Sorting the stars by Morton code puts those of any cell side by side, so the
// tree is built by splitting that list. A node holds the total flux of its stars and a bounding circle, so a shader can
// treat a distant cluster as one star, as Barnes and Hut (1986) do.

constexpr int MORTON_LEVELS = 24;              // bits of each coordinate: all that a float holds
constexpr double ZERO_MAGNITUDE_FLUX = 1.5e-4; // radiance times steradians; the faintest real star just shows
constexpr double SUN_KELVIN = 5800;            // for a star with no temperature

using Vector3 = std::array<double, 3>;

struct SortedStar {
	uint64_t morton; // the face, and then two bits for each level
	int face, x, y;  // the cell at the finest level
	StarNode leaf;
};

static Vector3 star_direction(double ra, double dec)
{
	const double phi = ra * RADIANS_PER_DEGREE, latitude = dec * RADIANS_PER_DEGREE;
	return {std::cos(latitude) * std::cos(phi), std::cos(latitude) * std::sin(phi), std::sin(latitude)};
}

// Takes a coordinate from -1 to 1 on a cube's face to a cell of the finest level.
static int quantize_face_coordinate(double coordinate)
{
	return std::min(static_cast<int>((0.5 + 0.5 * coordinate) * (1 << MORTON_LEVELS)), (1 << MORTON_LEVELS) - 1);
}

static SortedStar place_on_cube(const Star &star)
{
	const Vector3 exact = star_direction(star.ra, star.dec);
	const float4 bounds = make_float4(exact[0], exact[1], exact[2]);
	const Vector3 direction = {bounds.x, bounds.y, bounds.z}; // as the shader sees it
	int axis = 0;
	for (int other : {1, 2})
		if (std::abs(direction[other]) > std::abs(direction[axis]))
			axis = other;
	const int face = 2 * axis + (direction[axis] < 0 ? 1 : 0);
	const int x = quantize_face_coordinate(direction[(axis + 1) % 3] / std::abs(direction[axis]));
	const int y = quantize_face_coordinate(direction[(axis + 2) % 3] / std::abs(direction[axis]));
	uint64_t morton = face;
	for (int bit = MORTON_LEVELS - 1; bit >= 0; bit--)
		morton = morton << 2 | (y >> bit & 1) << 1 | (x >> bit & 1);

	const float4 color = tabled_blackbody(star.kelvin > 0 ? star.kelvin : SUN_KELVIN);
	const double flux = ZERO_MAGNITUDE_FLUX * std::pow(10, -0.4 * star.magnitude);
	return {morton, face, x, y, {bounds, make_float4(flux * color.x, flux * color.y, flux * color.z)}};
}

static bool share_cell(const SortedStar &a, const SortedStar &b, int level)
{
	return level <= MORTON_LEVELS && (a.morton ^ b.morton) >> 2 * (MORTON_LEVELS - level) == 0;
}

// Returns a node with the children's total flux, at their flux-weighted centre, and a radius that holds them all.
static StarNode merge_nodes(std::span<const StarNode> nodes, std::span<const size_t> children)
{
	Vector3 total = {}, center = {};
	for (size_t child : children) {
		const auto &[bounds, flux] = nodes[child];
		const double weight = double{flux.x} + flux.y + flux.z;
		total = {total[0] + flux.x, total[1] + flux.y, total[2] + flux.z};
		center = {center[0] + weight * bounds.x, center[1] + weight * bounds.y, center[2] + weight * bounds.z};
	}
	const double length = std::hypot(center[0], center[1], center[2]);
	for (double &component : center)
		component /= length;
	double radius = 0;
	for (size_t child : children) {
		const auto &[bounds, flux] = nodes[child];
		radius =
		    std::max(radius, std::hypot(bounds.x - center[0], bounds.y - center[1], bounds.z - center[2]) + bounds.w);
	}
	return {make_float4(center[0], center[1], center[2], radius), make_float4(total[0], total[1], total[2])};
}

// Adds a subtree for each cell at `level` that holds some of the stars, and returns their roots.
static std::vector<size_t> add_cells(StarTree &tree, std::span<const SortedStar> stars, int level)
{
	std::vector<size_t> roots;
	for (size_t start = 0, end = 0; start < stars.size(); start = end) {
		const SortedStar &first = stars[start];
		end = start + 1;
		while (end < stars.size() && share_cell(first, stars[end], level))
			end++;
		// The cell's node also stands for each finer cell that still holds all of its stars.
		const size_t node = roots.emplace_back(tree.nodes.size());
		int finer = level;
		for (; share_cell(first, stars[end - 1], finer); finer++)
			if (const int shift = MORTON_LEVELS - finer; finer < tree.grid_levels)
				tree.cells[star_cell(finer, first.face, first.x >> shift, first.y >> shift)] = static_cast<float>(node);
		tree.nodes.push_back(first.leaf);
		if (end - start > 1) {
			const std::vector<size_t> children = add_cells(tree, stars.subspan(start, end - start), finer);
			tree.nodes[node] = merge_nodes(tree.nodes, children);
		}
		tree.nodes[node].flux.w = static_cast<float>(tree.nodes.size()); // the first node after this subtree
	}
	return roots;
}

StarTree build_star_tree(std::span<const Star> stars)
{
	constexpr size_t DENSE_CATALOGUE = 300000;  // stars; more than this get a finer grid
	constexpr int NODES_PER_ROW = STAR_ROW / 2; // a node is two texels
	std::vector<SortedStar> sorted;
	sorted.reserve(stars.size());
	for (const Star &star : stars)
		sorted.push_back(place_on_cube(star));
	std::ranges::stable_sort(sorted, {}, &SortedStar::morton);

	StarTree tree = {.grid_levels = stars.size() > DENSE_CATALOGUE ? 10 : 9};
	const int cell_count = star_cell(tree.grid_levels, 0, 0, 0); // the index at which the next level would start
	tree.cells.assign(STAR_ROW * divide_up(cell_count, STAR_ROW), -1);
	tree.nodes.reserve(2 * stars.size() + NODES_PER_ROW);
	add_cells(tree, sorted, 0);
	tree.nodes.resize(NODES_PER_ROW * divide_up(static_cast<int>(tree.nodes.size()), NODES_PER_ROW));
	return tree;
}

// ---- The built-in stars ----

// Returns a number from 0 to 1. Unlike the standard distributions, it gives the same sequence with every compiler.
static double random_fraction(std::minstd_rand &generator)
{
	return static_cast<double>(generator()) / std::minstd_rand::modulus;
}

// Adds invented stars that are fainter than the catalogue's limit. Rejection sampling crowds them toward the galactic
// plane, with a Lorentzian profile. Their temperatures are log-uniform from 3600 K to 3.2 times that.
static void add_field_stars(std::vector<Star> &stars)
{
	constexpr int FIELD_STARS = 120000;
	constexpr double LIMITING_MAGNITUDE = 6.5;
	constexpr double COUNT_SLOPE = 0.42; // d log10(N) / d magnitude
	constexpr double PLANE_WIDTH = 0.2;  // in the sine of the galactic latitude
	const double real_stars = static_cast<double>(stars.size());
	std::minstd_rand generator;
	for (int count = 0; count < FIELD_STARS;) {
		const double ra = 360 * random_fraction(generator);
		const double dec = std::asin(2 * random_fraction(generator) - 1) / RADIANS_PER_DEGREE;
		const auto [x, y, z] = star_direction(ra, dec);
		const double height = (x * GALACTIC_POLE.x + y * GALACTIC_POLE.y + z * GALACTIC_POLE.z) / PLANE_WIDTH;
		if (random_fraction(generator) >= 0.35 + 0.65 / (1 + height * height))
			continue;
		const double magnitude = LIMITING_MAGNITUDE + std::log10(1 + count / real_stars) / COUNT_SLOPE;
		const double kelvin = 3600 * std::pow(3.2, random_fraction(generator));
		stars.push_back({ra, dec, to_float(magnitude), to_float(kelvin)});
		count++;
	}
}

static StarTree build_built_in_tree()
{
	std::vector<Star> stars;
	Strings notices;
	check(read_catalogue(embedded("assets/stars.csv"), "assets/stars.csv", stars, notices));
	add_field_stars(stars);
	return build_star_tree(stars);
}

std::shared_ptr<const StarTree> built_in_stars()
{
	// The tree is never freed, since a detached thread may ask for it while the program exits.
	static const auto &tree = *new std::shared_ptr<const StarTree>(std::make_shared<StarTree>(build_built_in_tree()));
	return tree;
}

void prefetch_built_in_stars()
{
	std::thread(built_in_stars).detach();
}
