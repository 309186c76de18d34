// Makes the table of black bodies that shaders/scene_blackbody.glsl reads. One row is Planck's law as it is. The other
// is for the disk, and compresses its range of brightness where the truth would leave most of it black.
#include "render_passes.h"

constexpr double COLD_DISK_KELVIN = 3000;  // a disk with a colder peak gets the contrast of one at this temperature
constexpr double COLDEST_DISK_GAIN = 0.05; // what a cold disk dims to as its peak nears 0 K
constexpr double GLOW_EXPONENT = 1.45;     // at a glow of 1, the largest primary goes as this power of the temperature
constexpr double GLOW_PEAK_LOG2 = 0.2;     // at a glow of 1, the hottest ring is this many stops brighter
constexpr double AUTO_GLOW_SPIN = 0.4;     // `glow auto` is 0 up to this spin

// Returns the largest of red, green and blue in a black body of unit luminance.
static double largest_primary(double kelvin)
{
	const float4 color = tabled_blackbody(kelvin);
	return std::max({color.x, color.y, color.z});
}

// Returns log2 of the luminance that the disk shows at a temperature, relative to the luminance at its peak.
// On the Wien tail, all but the hottest speck would be black. So a cold disk keeps its hue, borrows the contrast of a
// warmer one, and dims gently as it cools.
static double disk_log2_luminance(double kelvin, double peak_kelvin, double glow)
{
	const double warmth = std::min(peak_kelvin / COLD_DISK_KELVIN, 1.0);
	const double planck = tabled_blackbody(kelvin / warmth).w - tabled_blackbody(peak_kelvin / warmth).w;
	const double power_law = GLOW_EXPONENT * std::log2(kelvin / peak_kelvin) + GLOW_PEAK_LOG2 -
	                         std::log2(largest_primary(kelvin) / largest_primary(peak_kelvin));
	const double compressed = kelvin < peak_kelvin ? std::max(power_law, planck) : std::min(power_law, planck);
	return std::lerp(planck, compressed, glow) + std::log2(std::lerp(COLDEST_DISK_GAIN, 1, std::pow(warmth, 2.5)));
}

std::vector<float4> blackbody_table(double peak_kelvin, double glow)
{
	std::vector<float4> table(2 * size_t{BLACKBODY_ENTRIES});
	for (int entry = 0; entry < BLACKBODY_ENTRIES; entry++) {
		const double kelvin = std::exp2(std::lerp(COLDEST_LOG2, HOTTEST_LOG2, entry / (BLACKBODY_ENTRIES - 1.0)));
		float4 body = tabled_blackbody(kelvin);
		table[PLANCK_ROW * BLACKBODY_ENTRIES + entry] = body;
		body.w = to_float(disk_log2_luminance(kelvin, peak_kelvin, glow));
		table[DISK_ROW * BLACKBODY_ENTRIES + entry] = body;
	}
	return table;
}

// The smaller the ISCO, the more stops lie between the hottest ring and the outer disk. `glow auto` holds that range
// nearly constant in a tone-mapped picture, and leaves float output physical.
double glow_in_use(const Settings &settings, bool to_srgb)
{
	if (settings.glow != AUTOMATIC)
		return settings.glow;
	const double isco_ratio = isco_radius(settings.spin) / isco_radius(AUTO_GLOW_SPIN);
	return to_srgb ? std::max(1 - std::pow(isco_ratio, 4), 0.0) : 0;
}
