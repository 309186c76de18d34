// Colour science on the CPU: converting a picture's colour space to linear Rec. 709, which isco renders in, and the
// colour of a black body.
#include "image_readers.h"

// ---- Primaries ----

constexpr Chromaticities REC709_PRIMARIES = {0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329};

// From XYZ to the cone responses of the Bradford transform (Lam 1985).
constexpr Matrix3 BRADFORD = {{{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}};

Vector3 transform_color(const Matrix3 &matrix, const Vector3 &color)
{
	Vector3 result = {};
	for (int row = 0; row < 3; row++)
		result[row] = matrix[row][0] * color[0] + matrix[row][1] * color[1] + matrix[row][2] * color[2];
	return result;
}

static Matrix3 multiply(const Matrix3 &left, const Matrix3 &right)
{
	Matrix3 product = {};
	for (int row = 0; row < 3; row++)
		for (int column = 0; column < 3; column++)
			for (int k = 0; k < 3; k++)
				product[row][column] += left[row][k] * right[k][column];
	return product;
}

// By cofactors. A singular matrix gives values that are not finite.
static Matrix3 invert(const Matrix3 &m)
{
	Matrix3 inverse = {};
	for (int row = 0; row < 3; row++) {
		for (int column = 0; column < 3; column++) {
			const int r1 = (row + 1) % 3, r2 = (row + 2) % 3, c1 = (column + 1) % 3, c2 = (column + 2) % 3;
			inverse[column][row] = m[r1][c1] * m[r2][c2] - m[r1][c2] * m[r2][c1];
		}
	}
	const double determinant = m[0][0] * inverse[0][0] + m[0][1] * inverse[1][0] + m[0][2] * inverse[2][0];
	for (Vector3 &row : inverse)
		for (double &element : row)
			element /= determinant;
	return inverse;
}

static Matrix3 diagonal_matrix(const Vector3 &scale)
{
	return {{{scale[0], 0, 0}, {0, scale[1], 0}, {0, 0, scale[2]}}};
}

// The normalised primary matrix of SMPTE RP 177, from RGB to XYZ.
static Matrix3 primaries_to_xyz(const Chromaticities &primaries)
{
	Matrix3 xyz = {};
	for (int primary = 0; primary < 3; primary++) {
		const double x = primaries[2 * primary], y = primaries[2 * primary + 1];
		xyz[0][primary] = x;
		xyz[1][primary] = y;
		xyz[2][primary] = 1 - x - y;
	}
	const double x = primaries[6], y = primaries[7];
	return multiply(xyz, diagonal_matrix(transform_color(invert(xyz), {x / y, 1, (1 - x - y) / y})));
}

// Chromatic adaptation: scales the cone responses so that the source's white, RGB (1, 1, 1), becomes Rec. 709's.
static bool adapt_to_rec709(const Matrix3 &rgb_to_xyz, Matrix3 &to_rec709)
{
	constexpr double ROUNDING = 0.003; // files give Rec. 709's own primaries only to about this accuracy
	constexpr double MAX_ELEMENT = 100;
	const Matrix3 source = multiply(BRADFORD, rgb_to_xyz),
	              target = multiply(BRADFORD, primaries_to_xyz(REC709_PRIMARIES));
	const Vector3 from = transform_color(source, {1, 1, 1}), to = transform_color(target, {1, 1, 1});
	const Matrix3 gains = diagonal_matrix({to[0] / from[0], to[1] / from[1], to[2] / from[2]});
	const Matrix3 matrix = multiply(invert(target), multiply(gains, source));
	bool is_identity = true;
	for (int row = 0; row < 3; row++) {
		for (int column = 0; column < 3; column++) {
			if (!(std::abs(matrix[row][column]) < MAX_ELEMENT)) // also catches NaN
				return false;
			is_identity &= std::abs(matrix[row][column] - IDENTITY_MATRIX[row][column]) < ROUNDING;
		}
	}
	to_rec709 = is_identity ? IDENTITY_MATRIX : matrix;
	return true;
}

bool primaries_to_rec709(const Chromaticities &primaries, Matrix3 &to_rec709)
{
	return adapt_to_rec709(primaries_to_xyz(primaries), to_rec709);
}

// ---- Transfer functions ----

TransferCurve gamma_curve(double gamma)
{
	return {.gamma = gamma, .a = 1, .b = 0, .c = 0, .d = 0};
}

// The perceptual quantiser of SMPTE ST 2084. 1 is the reference white of ITU-R BT.2408, 203 cd/m^2.
static double decode_pq(double signal)
{
	constexpr double M1 = 2610 / 16384.0, M2 = 2523 / 32.0, C1 = 107 / 128.0, C2 = 2413 / 128.0, C3 = 2392 / 128.0;
	const double power = std::pow(signal, 1 / M2);
	return 10000 / 203.0 * std::pow(std::max(power - C1, 0.0) / (C2 - C3 * power), 1 / M1);
}

// The scene light of hybrid log-gamma (ITU-R BT.2100), from 0 to 12.
static double decode_hlg(double signal)
{
	constexpr double A = 0.17883277, B = 0.28466892, C = 0.55991073;
	return signal <= 0.5 ? 4 * signal * signal : std::exp((signal - C) / A) + B;
}

double to_linear(const TransferCurve &curve, double signal)
{
	constexpr double HLG_REFERENCE_WHITE = 0.75;
	const double x = curve.video_range ? std::clamp((255 * signal - 16) / (235 - 16), 0.0, 1.0) : signal;
	switch (curve.kind) {
	case CurveKind::PQ:
		return decode_pq(x);
	case CurveKind::HLG:
		return decode_hlg(x) / decode_hlg(HLG_REFERENCE_WHITE);
	case CurveKind::SAMPLED: {
		const int intervals = static_cast<int>(curve.samples.size()) - 1;
		const int lower = std::min(static_cast<int>(x * intervals), intervals - 1);
		return std::lerp(curve.samples[lower], curve.samples[lower + 1], x * intervals - lower);
	}
	default:
		if (x < curve.d)
			return curve.c * x + curve.f;
		return std::pow(std::max(curve.a * x + curve.b, 0.0), curve.gamma) + curve.e;
	}
}

// ---- Coding-independent code points (cICP), from ITU-T H.273 ----

struct CodedPrimaries {
	size_t code;
	Chromaticities primaries;
};

constexpr CodedPrimaries CICP_PRIMARIES[] = {
    {1, REC709_PRIMARIES},
    {4, {0.67, 0.33, 0.21, 0.71, 0.14, 0.08, 0.31, 0.316}},        // NTSC 1953
    {5, {0.64, 0.33, 0.29, 0.6, 0.15, 0.06, 0.3127, 0.329}},       // Rec. 601, 625 lines
    {6, {0.63, 0.34, 0.31, 0.595, 0.155, 0.07, 0.3127, 0.329}},    // Rec. 601, 525 lines
    {7, {0.63, 0.34, 0.31, 0.595, 0.155, 0.07, 0.3127, 0.329}},    // SMPTE 240M
    {9, {0.708, 0.292, 0.17, 0.797, 0.131, 0.046, 0.3127, 0.329}}, // Rec. 2020
    {11, {0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.314, 0.351}},     // DCI-P3
    {12, {0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.3127, 0.329}},    // Display P3
};

static bool find_cicp_curve(size_t code, TransferCurve &curve)
{
	switch (code) {
	case 1:
	case 6:
	case 14:
	case 15: // the camera curve of Rec. 709, 601 and 2020
		curve = {.gamma = 1 / 0.45, .a = 1 / 1.099, .b = 0.099 / 1.099, .c = 1 / 4.5, .d = 0.081};
		return true;
	case 4:
		curve = gamma_curve(2.2);
		return true;
	case 5:
		curve = gamma_curve(2.8);
		return true;
	case 8:
		curve = gamma_curve(1);
		return true;
	case 13: // sRGB
		curve = {};
		return true;
	case 16:
		curve = {CurveKind::PQ};
		return true;
	case 18:
		curve = {CurveKind::HLG};
		return true;
	default:
		return false;
	}
}

// The four bytes are the primaries, the transfer function, the YCbCr matrix and the full-range flag.
bool parse_cicp(std::string_view codes, ColorSpace &space)
{
	TransferCurve curve;
	if (codes.size() < 4 || !find_cicp_curve(read_big_endian(codes, 1, 1), curve))
		return false;
	curve.video_range = codes[3] == 0;
	for (const CodedPrimaries &entry : CICP_PRIMARIES) {
		if (entry.code == read_big_endian(codes, 0, 1)) {
			space.curves.fill(curve);
			return primaries_to_rec709(entry.primaries, space.to_rec709);
		}
	}
	return false;
}

// ---- ICC profiles of the matrix/TRC kind, from ICC.1:2022 ----

// Returns a tag's data, which starts with its four-letter type, or nothing if the profile has no such tag.
static std::string_view find_icc_tag(std::string_view profile, std::string_view signature)
{
	constexpr size_t HEADER_BYTES = 128, ENTRY_BYTES = 12;
	const std::string_view table =
	    slice_bytes(profile, HEADER_BYTES + 4, ENTRY_BYTES * read_big_endian(profile, HEADER_BYTES, 4));
	for (size_t at = 0; at < table.size(); at += ENTRY_BYTES)
		if (table.substr(at, 4) == signature)
			return slice_bytes(profile, read_big_endian(table, at + 4, 4), read_big_endian(table, at + 8, 4));
	return {};
}

static double read_s15_fixed16(std::string_view tag, size_t start)
{
	return static_cast<int32_t>(read_big_endian(tag, start, 4)) / 65536.0;
}

// A curveType holds no value (linear), one (a gamma) or a table.
static bool parse_icc_curv(std::string_view tag, TransferCurve &curve)
{
	const size_t count = read_big_endian(tag, 8, 4);
	if (tag.size() < 12 + 2 * count)
		return false;
	if (count < 2) {
		curve = gamma_curve(count == 0 ? 1 : static_cast<double>(read_big_endian(tag, 12, 2)) / 256);
		return curve.gamma > 0;
	}
	curve = {CurveKind::SAMPLED};
	for (size_t index = 0; index < count; index++)
		curve.samples.push_back(static_cast<float>(read_big_endian(tag, 12 + 2 * index, 2)) / 65535);
	return true;
}

// A parametricCurveType is one of five functions, of which the last includes the others.
static bool parse_icc_para(std::string_view tag, TransferCurve &curve)
{
	constexpr size_t PARAMETER_COUNTS[] = {1, 3, 4, 5, 7};
	const size_t function = read_big_endian(tag, 8, 2);
	if (function >= std::size(PARAMETER_COUNTS) || tag.size() < 12 + 4 * PARAMETER_COUNTS[function])
		return false;
	curve = gamma_curve(1);
	double *const parameters[] = {&curve.gamma, &curve.a, &curve.b, &curve.c, &curve.d, &curve.e, &curve.f};
	for (size_t index = 0; index < PARAMETER_COUNTS[function]; index++)
		*parameters[index] = read_s15_fixed16(tag, 12 + 4 * index);
	if (function == 2) { // its fourth parameter is an offset, and it has no linear segment
		curve.e = curve.c;
		curve.c = 0;
	}
	return curve.gamma > 0;
}

static bool parse_icc_curve(std::string_view tag, TransferCurve &curve)
{
	return (tag.starts_with("curv") && parse_icc_curv(tag, curve)) ||
	       (tag.starts_with("para") && parse_icc_para(tag, curve));
}

bool parse_icc_profile(std::string_view profile, ColorSpace &space)
{
	if (parse_cicp(slice_bytes(find_icc_tag(profile, "cicp"), 8), space)) // HDR profiles have this tag
		return true;
	const std::string_view spaces = slice_bytes(profile, 16, 8); // of the data, and of the profile connection space
	const bool is_gray = spaces == "GRAYXYZ ";
	if (!is_gray && spaces != "RGB XYZ ")
		return false;
	ColorSpace parsed;
	Matrix3 rgb_to_xyz = {};
	for (int primary = 0; primary < 3; primary++) {
		const std::string letter(1, is_gray ? 'k' : "rgb"[primary]);
		if (!parse_icc_curve(find_icc_tag(profile, letter + "TRC"), parsed.curves[primary]))
			return false;
		const std::string_view colorant = find_icc_tag(profile, letter + "XYZ");
		if (!is_gray && colorant.size() < 20)
			return false;
		for (int row = 0; row < 3; row++)
			rgb_to_xyz[row][primary] = read_s15_fixed16(colorant, 8 + 4 * row);
	}
	if (!is_gray && !adapt_to_rec709(rgb_to_xyz, parsed.to_rec709))
		return false;
	space = parsed;
	return true;
}

// ---- Black bodies ----

constexpr double SECOND_RADIATION_CONSTANT = 1.438776877e7; // hc/k, in nanometre kelvins
constexpr int FIRST_NM = 380, LAST_NM = 780, STEP_NM = 5;   // the wavelengths that are summed
constexpr double MIN_HUE_KELVIN = 800; // a colder body lies in the tails of the fit below, which turn it green

// Wyman, Sloan and Shirley (2013) fit each CIE 1931 colour-matching function with a few asymmetric Gaussians.
struct MatchingLobe {
	int component; // 0, 1 or 2 for X, Y or Z
	double height, center, left_slope, right_slope;
};

constexpr MatchingLobe MATCHING_LOBES[] = {{0, 0.362, 442.0, 0.0624, 0.0374},  {0, 1.056, 599.8, 0.0264, 0.0323},
                                           {0, -0.065, 501.1, 0.0490, 0.0382}, {1, 0.821, 568.8, 0.0213, 0.0247},
                                           {1, 0.286, 530.9, 0.0613, 0.0322},  {2, 1.217, 437.0, 0.0845, 0.0278},
                                           {2, 0.681, 459.0, 0.0385, 0.0725}};

// Integrates Planck's law. The result is divided by the Boltzmann factor at LAST_NM, so that it cannot underflow.
static Vector3 planck_xyz(double kelvin)
{
	const double exponent = SECOND_RADIATION_CONSTANT / kelvin;
	Vector3 xyz = {};
	for (int wavelength = FIRST_NM; wavelength <= LAST_NM; wavelength += STEP_NM) {
		const double planck = std::pow(wavelength / 550.0, -5) * std::exp(exponent / LAST_NM - exponent / wavelength) /
		                      -std::expm1(-exponent / wavelength);
		for (const MatchingLobe &lobe : MATCHING_LOBES) {
			const double slope = wavelength < lobe.center ? lobe.left_slope : lobe.right_slope;
			const double offset = (wavelength - lobe.center) * slope;
			xyz[lobe.component] += planck * lobe.height * std::exp(-offset * offset / 2);
		}
	}
	return xyz;
}

float4 blackbody(double kelvin)
{
	const Vector3 xyz = planck_xyz(kelvin), hue = kelvin < MIN_HUE_KELVIN ? planck_xyz(MIN_HUE_KELVIN) : xyz;
	Vector3 rgb = transform_color(XYZ_TO_REC709, hue);
	for (double &value : rgb)
		value = std::max(value / hue[1], 0.0);
	const double log2_luminance = std::log2(xyz[1]) - SECOND_RADIATION_CONSTANT / kelvin / LAST_NM / std::log(2);
	return make_float4(rgb[0], rgb[1], rgb[2], log2_luminance);
}

using BlackbodyTable = std::array<float4, BLACKBODY_ENTRIES>; // evenly spaced in log2 of the temperature

static BlackbodyTable tabulate_blackbodies()
{
	BlackbodyTable table;
	for (int entry = 0; entry < BLACKBODY_ENTRIES; entry++)
		table[entry] = blackbody(std::exp2(std::lerp(COLDEST_LOG2, HOTTEST_LOG2, entry / (BLACKBODY_ENTRIES - 1.0))));
	return table;
}

float4 tabled_blackbody(double kelvin)
{
	static const BlackbodyTable table = tabulate_blackbodies();
	const double fraction = std::clamp((std::log2(kelvin) - COLDEST_LOG2) / (HOTTEST_LOG2 - COLDEST_LOG2), 0.0, 1.0);
	const double entry = fraction * (BLACKBODY_ENTRIES - 1);
	const int lower = std::min(static_cast<int>(entry), BLACKBODY_ENTRIES - 2);
	const float4 &a = table[lower], &b = table[lower + 1];
	const float t = to_float(entry - lower);
	return {std::lerp(a.x, b.x, t), std::lerp(a.y, b.y, t), std::lerp(a.z, b.z, t), std::lerp(a.w, b.w, t)};
}
