// How bright each temperature is shown: the table that shaders/scene_blackbody.glsl reads.
#include "render_passes.h"

constexpr double COOLEST_CONTRAST = 3000, COLDEST_GAIN = 0.05;
constexpr double TRUE_UP_TO_SPIN = 0.4; // with `glow auto`
constexpr double GLOW_POWER = 1.45;     // at a glow of 1, the strongest primary goes as this power of the temperature
constexpr double GLOW_STOPS = 0.2;      // and the hottest ring is this much brighter

static double strongest(double kelvin)
{
	float4 hue = tabled_blackbody(kelvin);
	return std::max({hue.x, hue.y, hue.z});
}

// Visible light falls so steeply in a cold body that all but its hottest speck would be black. So a disk below
// COOLEST_CONTRAST has its own hue, but the contrast of one at that temperature, and dims as it cools.
static double shown_stops(double kelvin, double peak, double glow)
{
	double coldness = std::min(peak / COOLEST_CONTRAST, 1.0);
	double seen = tabled_blackbody(kelvin / coldness).w - tabled_blackbody(peak / coldness).w;
	double pressed =
	    GLOW_POWER * std::log2(kelvin / peak) + GLOW_STOPS - std::log2(strongest(kelvin) / strongest(peak));
	pressed = kelvin < peak ? std::max(pressed, seen) : std::min(pressed, seen);
	return std::lerp(seen, pressed, glow) + std::log2(std::lerp(COLDEST_GAIN, 1, std::pow(coldness, 2.5)));
}

std::vector<float4> heat_table(double peak, double glow)
{
	std::vector<float4> table(2 * size_t{BLACKBODY_ENTRIES});
	for (int entry = 0; entry < BLACKBODY_ENTRIES; entry++) {
		double kelvin = std::exp2(std::lerp(COLDEST_LOG2, HOTTEST_LOG2, entry / (BLACKBODY_ENTRIES - 1.0)));
		float4 body = table[TRUE_HEAT * BLACKBODY_ENTRIES + entry] = tabled_blackbody(kelvin);
		table[DISK_HEAT * BLACKBODY_ENTRIES + entry] = {body.x, body.y, body.z,
		                                                to_float(shown_stops(kelvin, peak, glow))};
	}
	return table;
}

// The outer disk's darkness, in stops, goes about as the inverse of the ISCO's radius. This holds it nearly steady.
double glow_in_use(const Settings &settings, bool finished)
{
	if (settings.glow != AUTOMATIC)
		return settings.glow;
	double shrinking = isco_radius(settings.spin) / isco_radius(TRUE_UP_TO_SPIN);
	return finished ? std::max(1 - std::pow(shrinking, 4), 0.0) : 0;
}
