// Colour science on the CPU: converting a picture's colour space to linear Rec. 709, which isco renders in, and the
// colour of a black body.
#include "image_readers.h"

// ---- Primaries ----

constexpr Chromaticities REC709_PRIMARIES = {0.64f, 0.33f, 0.3f, 0.6f, 0.15f, 0.06f, 0.3127f, 0.329f};

// From XYZ to the cone responses of the Bradford transform (Lam 1985), by columns.
constexpr mat3s BRADFORD = {{{0.8951f, -0.7502f, 0.0389f}, {0.2664f, 1.7135f, -0.0685f}, {-0.1614f, 0.0367f, 1.0296f}}};

// The normalised primary matrix of SMPTE RP 177, from RGB to XYZ.
static mat3s primaries_to_xyz(const Chromaticities &primaries)
{
	vec3s xyz[4];
	for (size_t index = 0; index < 4; index++) {
		const float x = primaries[2 * index], y = primaries[2 * index + 1];
		xyz[index] = {{x, y, 1 - x - y}};
	}
	mat3s matrix = {.col = {xyz[0], xyz[1], xyz[2]}};
	const vec3s scale = glms_mat3_mulv(glms_mat3_inv(matrix), glms_vec3_divs(xyz[3], xyz[3].y));
	for (int primary = 0; primary < 3; primary++)
		matrix.col[primary] = glms_vec3_scale(xyz[primary], scale.raw[primary]);
	return matrix;
}

// Chromatic adaptation: scales the cone responses so that the source's white, RGB (1, 1, 1), becomes Rec. 709's.
static bool adapt_to_rec709(const mat3s &rgb_to_xyz, ColorSpace &space)
{
	constexpr float ROUNDING = 0.003f; // files give Rec. 709's own primaries only to about this accuracy
	constexpr float MAX_ELEMENT = 100;
	constexpr vec3s WHITE = {{1, 1, 1}};
	mat3s source = glms_mat3_mul(BRADFORD, rgb_to_xyz);
	const mat3s target = glms_mat3_mul(BRADFORD, primaries_to_xyz(REC709_PRIMARIES));
	const vec3s gains = glms_vec3_div(glms_mat3_mulv(target, WHITE), glms_mat3_mulv(source, WHITE));
	for (vec3s &column : source.col)
		column = glms_vec3_mul(column, gains);
	const mat3s matrix = glms_mat3_mul(glms_mat3_inv(target), source);
	bool is_identity = true;
	for (int column = 0; column < 3; column++)
		for (int row = 0; row < 3; row++) {
			const float element = matrix.raw[column][row];
			if (!(std::abs(element) < MAX_ELEMENT)) // a singular matrix gives values that are not finite
				return false;
			is_identity &= std::abs(row == column ? element - 1 : element) < ROUNDING;
		}
	space.to_rec709 = is_identity ? std::nullopt : std::optional(matrix);
	return true;
}

bool set_primaries(const Chromaticities &primaries, ColorSpace &space)
{
	return adapt_to_rec709(primaries_to_xyz(primaries), space);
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

// The four bytes are the primaries, the transfer function, the YCbCr matrix and the full-range flag. Only the codes
// that sRGB, phones, and HD and HDR video use are supported.
bool parse_cicp(std::string_view codes, ColorSpace &space)
{
	constexpr Chromaticities REC2020 = {0.708f, 0.292f, 0.17f, 0.797f, 0.131f, 0.046f, 0.3127f, 0.329f};
	constexpr Chromaticities DISPLAY_P3 = {0.68f, 0.32f, 0.265f, 0.69f, 0.15f, 0.06f, 0.3127f, 0.329f};
	constexpr size_t CODE_REC709 = 1, CODE_REC2020 = 9, CODE_DISPLAY_P3 = 12;
	constexpr size_t GAMMA_22 = 4, LINEAR = 8, SRGB = 13, PQ = 16, HLG = 18;
	const size_t primaries = read_big_endian(codes, 0, 1), transfer = read_big_endian(codes, 1, 1);
	if (codes.size() < 4 || (primaries != CODE_REC709 && primaries != CODE_REC2020 && primaries != CODE_DISPLAY_P3))
		return false;
	TransferCurve curve;
	// These four codes name one curve, the camera curve of Rec. 709, 601 and 2020.
	if (transfer == 1 || transfer == 6 || transfer == 14 || transfer == 15)
		curve = {.gamma = 1 / 0.45, .a = 1 / 1.099, .b = 0.099 / 1.099, .c = 1 / 4.5, .d = 0.081};
	else if (transfer == GAMMA_22 || transfer == LINEAR)
		curve = gamma_curve(transfer == LINEAR ? 1 : 2.2);
	else if (transfer == PQ || transfer == HLG)
		curve = {transfer == PQ ? CurveKind::PQ : CurveKind::HLG};
	else if (transfer != SRGB)
		return false;
	curve.video_range = codes[3] == 0;
	space = {{curve, curve, curve}};
	return primaries == CODE_REC709 || set_primaries(primaries == CODE_REC2020 ? REC2020 : DISPLAY_P3, space);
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

// A curveType has a count at byte 8, and 16-bit values from byte 12: none (linear), one (gamma times 256) or a table.
static bool parse_icc_curv(std::string_view tag, TransferCurve &curve)
{
	const size_t count = read_big_endian(tag, 8, 4);
	if (!tag.starts_with("curv") || tag.size() < 12 + 2 * count)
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

// A parametricCurveType is one of five functions, of which the last includes the others. Parameters start at byte 12.
static bool parse_icc_para(std::string_view tag, TransferCurve &curve)
{
	constexpr size_t PARAMETER_COUNTS[] = {1, 3, 4, 5, 7};
	const size_t function = read_big_endian(tag, 8, 2);
	if (!tag.starts_with("para") || function >= std::size(PARAMETER_COUNTS) ||
	    tag.size() < 12 + 4 * PARAMETER_COUNTS[function])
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

bool parse_icc_profile(std::string_view profile, ColorSpace &space)
{
	if (parse_cicp(slice_bytes(find_icc_tag(profile, "cicp"), 8), space)) // HDR profiles have this tag
		return true;
	const std::string_view spaces = slice_bytes(profile, 16, 8); // of the data, and of the profile connection space
	const bool is_gray = spaces == "GRAYXYZ ";
	if (!is_gray && spaces != "RGB XYZ ")
		return false;
	ColorSpace parsed;
	mat3s rgb_to_xyz = {};
	for (int primary = 0; primary < 3; primary++) {
		const std::string letter(1, is_gray ? 'k' : "rgb"[primary]);
		const std::string_view curve = find_icc_tag(profile, letter + "TRC"),
		                       colorant = find_icc_tag(profile, letter + "XYZ");
		if (!parse_icc_curv(curve, parsed.curves[primary]) && !parse_icc_para(curve, parsed.curves[primary]))
			return false;
		if (!is_gray && colorant.size() < 20)
			return false;
		for (int row = 0; row < 3; row++)
			rgb_to_xyz.raw[primary][row] = to_float(read_s15_fixed16(colorant, 8 + 4 * row));
	}
	if (!is_gray && !adapt_to_rec709(rgb_to_xyz, parsed))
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
	int component;                  // 0, 1 or 2 for X, Y or Z
	double height, center;          // the centre is in nm
	double left_slope, right_slope; // 1 / sigma on each side of the centre, in 1/nm
};

constexpr MatchingLobe MATCHING_LOBES[] = {{0, 0.362, 442.0, 0.0624, 0.0374},  {0, 1.056, 599.8, 0.0264, 0.0323},
                                           {0, -0.065, 501.1, 0.0490, 0.0382}, {1, 0.821, 568.8, 0.0213, 0.0247},
                                           {1, 0.286, 530.9, 0.0613, 0.0322},  {2, 1.217, 437.0, 0.0845, 0.0278},
                                           {2, 0.681, 459.0, 0.0385, 0.0725}};

// Integrates Planck's law against the colour-matching functions. The result is in arbitrary units, and is divided by
// the Boltzmann factor exp(-hc / (lambda k T)) at LAST_NM, so that it cannot underflow.
static std::array<double, 3> planck_xyz(double kelvin)
{
	const double hc_over_kt = SECOND_RADIATION_CONSTANT / kelvin; // in nm
	std::array<double, 3> xyz = {};
	for (int wavelength = FIRST_NM; wavelength <= LAST_NM; wavelength += STEP_NM) {
		const double planck = std::pow(wavelength / 550.0, -5) *
		                      std::exp(hc_over_kt / LAST_NM - hc_over_kt / wavelength) /
		                      -std::expm1(-hc_over_kt / wavelength);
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
	const std::array<double, 3> xyz = planck_xyz(kelvin);
	const std::array<double, 3> hue = kelvin < MIN_HUE_KELVIN ? planck_xyz(MIN_HUE_KELVIN) : xyz;
	const vec3s rgb = glms_mat3_mulv(XYZ_TO_REC709, {{to_float(hue[0] / hue[1]), 1, to_float(hue[2] / hue[1])}});
	// This puts back the Boltzmann factor that planck_xyz divided out.
	const double log2_luminance = std::log2(xyz[1]) - SECOND_RADIATION_CONSTANT / kelvin / LAST_NM / std::log(2);
	return {std::max(rgb.x, 0.0f), std::max(rgb.y, 0.0f), std::max(rgb.z, 0.0f), to_float(log2_luminance)};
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
