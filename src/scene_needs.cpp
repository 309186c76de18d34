// Which settings do nothing at present, and why.
#include "scene.h"

struct Rule {
	const char *settings, *need;
	bool met, unasked;
};

constexpr std::pair<const char *, const char *> EFFECT_SETTINGS[] = {
    {"bloom", "bloom-amount"},
    {"dof", "dof-focus dof-aperture"},
    {"motion-blur", "shutter subframes"},
    {"auto-exposure", "exposure-key adapt-up adapt-down"},
    {"fog", "fog-density"},
    {"vignette", "vignette-amount"},
    {"grain", "grain-amount"},
    {"aberration", "aberration-amount"},
    {"white-balance", "white-point white-tint"},
    {"grade", "saturation contrast gamma gain offset"},
};

Requirement unmet_requirement(const Settings &now, const Setting &setting)
{
	auto is_among = [&](const char *names) { return find_name(split(names), setting.name) >= 0; };
	const int inspected = now.inspect == INSPECT_COC ? FX_DOF : now.inspect == INSPECT_VELOCITY ? FX_MOTION_BLUR : 0;
	for (auto [effect, names] : EFFECT_SETTINGS)
		if (is_among(names) && !((now.fx | inspected) >> find_name(split(FX_NAMES), effect) & 1))
			return {format("fx +%s", effect), true};

	const bool editing = now.workspace == WORKSPACE_EDITOR, rasterised = editing || now.view == VIEW_SCENE;
	// clang-format off
	const Rule rules[] = {
		{"spin disk", "hole on", now.hole},
		{"inner outer temperature brightness glow beaming turbulence loop accretion hardening emissivity bin-width",
		 now.hole ? "disk on" : "hole on", now.hole && is_disk_enabled(now)},
		{"temperature", "accretion 0", now.accretion == 0, true},
		{"flow-radius flow-flatness flow-rotation flow-emission flow-opacity", "flow on", now.flow, true},
		{"spot-radius spot-size spot-emission", "spot on", now.spot, true},
		{"flow-index gas-gain", "flow on or spot on", has_gas(now), true},
		{"fov", "a projection other than equirect", now.projection != PROJECTION_EQUIRECT},
		{"sky-blur", "sky on", now.sky},
		{"show plot chart inset", "the simulation or export workspace", !editing},
		{"chart", "plot on", now.plot, true},
		{"paths lamp", "the editor workspace", editing},
		{"fan", "an inset, or paths in the editor", editing ? now.paths : now.inset != INSET_OFF},
		{"grid mesh subdivision wireframe", "the editor workspace, or view scene", rasterised},
		{"subdivision", "mesh on", now.mesh || now.wireframe, true},
		{"samples interpolate", "view lens", !rasterised},
		{"head-bob", "fly on", now.fly, true},
	};
	// clang-format on
	for (const Rule &rule : rules)
		if (!rule.met && is_among(rule.settings))
			return {rule.need, rule.unasked};
	return {};
}
