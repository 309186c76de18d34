// Keyframe animation. The keys are indexed once, as a track for each setting, so that the settings at any time cost
// one binary search a track. Numbers are interpolated, and everything else changes at its key.
#include "scene.h"

#include <map>

// What a list's keys have done so far. A key such as `fx +dof` changes some bits and leaves the others.
struct ListEdits {
	int bits;                 // the values of the changed bits
	int changed;              // the bits that any key has set or cleared
	int changed_since_preset; // the bits that any key has set or cleared since the latest key of `preset`
};

struct Knot {
	double time;
	const Keyframe *key;
	double value;    // the key's value, if the setting is a number
	double y;        // what is interpolated: the value, or its logarithm
	double integral; // on the track of `speed`, its integral over time from the first knot
	ListEdits list;
};

struct Track {
	std::vector<Knot> knots;
	bool interpolated; // it is a number, and no key is `auto`
	bool logarithmic;
};

struct Timeline {
	std::vector<Keyframe> keys;
	std::map<const Setting *, Track> tracks; // in config.h's order, so `preset` is before the settings that it sets
};

// Monotone cubic interpolation (Fritsch and Butland 1984).

static double segment_duration(const Track &track, size_t segment)
{
	return track.knots[segment + 1].time - track.knots[segment].time;
}

static double secant(const Track &track, size_t segment)
{
	return (track.knots[segment + 1].y - track.knots[segment].y) / segment_duration(track, segment);
}

// Inside the track, a weighted harmonic mean of the two secants, which never overshoots. At an end, a clamped
// three-point estimate.
static double tangent(const Track &track, size_t knot)
{
	const size_t last = track.knots.size() - 1;
	if (last == 1)
		return secant(track, 0);
	if (knot > 0 && knot < last) {
		const double left = secant(track, knot - 1), right = secant(track, knot);
		const double left_weight = 2 * segment_duration(track, knot) + segment_duration(track, knot - 1);
		const double right_weight = segment_duration(track, knot) + 2 * segment_duration(track, knot - 1);
		return left * right > 0 ? (left_weight + right_weight) / (left_weight / left + right_weight / right) : 0;
	}
	const size_t outer = knot == 0 ? 0 : last - 1, inner = knot == 0 ? 1 : last - 2;
	const double slope = secant(track, outer), duration = segment_duration(track, outer);
	const double estimate =
	    slope + (slope - secant(track, inner)) * duration / (duration + segment_duration(track, inner));
	return std::clamp(estimate, std::min(0.0, 3 * slope), std::max(0.0, 3 * slope));
}

// Evaluates the cubic Hermite segment that starts at this knot.
static double interpolate_segment(const Track &track, size_t segment, double time)
{
	const Knot &from = track.knots[segment], &to = track.knots[segment + 1];
	const double duration = to.time - from.time, t = (time - from.time) / duration;
	const double y = std::lerp(from.y, to.y, t * t * (3 - 2 * t)) +
	                 duration * t * (1 - t) * ((1 - t) * tangent(track, segment) - t * tangent(track, segment + 1));
	return track.logarithmic ? std::exp(y) : y;
}

// Integrates from a segment's start by three-point Gauss-Legendre quadrature. That is exact for a cubic. The
// exponential of a cubic gets more panels the more it changes.
static double integrate_segment(const Track &track, size_t segment, double time)
{
	constexpr double NODE = 0.3872983346207417; // sqrt(3/5) / 2
	constexpr double PANELS_PER_E_FOLD = 16;
	const Knot &from = track.knots[segment], &to = track.knots[segment + 1];
	const int panels = track.logarithmic ? 1 + round_to_int(PANELS_PER_E_FOLD * std::abs(to.y - from.y)) : 1;
	const double width = (time - from.time) / panels;
	double sum = 0;
	for (int panel = 0; panel < panels; panel++) {
		const double middle = from.time + (panel + 0.5) * width;
		sum += 5 * interpolate_segment(track, segment, middle - NODE * width) +
		       8 * interpolate_segment(track, segment, middle) +
		       5 * interpolate_segment(track, segment, middle + NODE * width);
	}
	return sum * width / 18;
}

// Building the timeline.

// Orders by time, and then by the setting's place in all_settings(), which is config.h's order.
static bool is_earlier_key(const Keyframe &a, const Keyframe &b)
{
	return a.time != b.time ? a.time < b.time : a.setting < b.setting;
}

// Returns the edits of a track's keys so far, followed by those of `key`.
static ListEdits add_list_edits(const Track &track, const Keyframe &key, double preset_time)
{
	ListEdits edits = track.knots.empty() ? ListEdits{} : track.knots.back().list;
	if (!track.knots.empty() && track.knots.back().time < preset_time)
		edits.changed_since_preset = 0;
	// The key is applied to no bits and to all bits. The bits that it sets or clears are those where the results agree.
	int from_none = 0, from_all = ~0;
	check(parse_list(key.value, key.setting->names, from_none));
	check(parse_list(key.value, key.setting->names, from_all));
	const int changed = ~(from_none ^ from_all);
	return {(edits.bits & ~changed) | from_none, edits.changed | changed, edits.changed_since_preset | changed};
}

static void prepare_interpolation(const Setting &setting, Track &track)
{
	std::vector<Knot> &knots = track.knots;
	track.interpolated = true;
	track.logarithmic = setting.kind == Kind::SCALE;
	for (Knot &knot : knots) {
		const bool automatic = knot.key->value == "auto";
		knot.value = automatic ? AUTOMATIC : strtod(knot.key->value.c_str(), nullptr);
		track.interpolated &= !automatic;
		track.logarithmic &= knot.value > 0;
	}
	for (Knot &knot : knots)
		knot.y = track.logarithmic ? std::log(knot.value) : knot.value;
	if (setting.number == &Settings::speed)
		for (size_t i = 1; i < knots.size(); i++)
			knots[i].integral = knots[i - 1].integral + integrate_segment(track, i - 1, knots[i].time);
}

Keyframes make_keyframes(std::vector<Keyframe> keys, bool format_2)
{
	if (keys.empty())
		return {};
	std::stable_sort(keys.begin(), keys.end(), is_earlier_key);
	const auto timeline = std::make_shared<Timeline>();
	for (size_t i = 0; i < keys.size(); i++)
		if (i + 1 == keys.size() || is_earlier_key(keys[i], keys[i + 1]))
			timeline->keys.push_back(std::move(keys[i]));
	double preset_time = -INFINITY;
	for (const Keyframe &key : timeline->keys) {
		Track &track = timeline->tracks[key.setting];
		if (is_preset(*key.setting))
			preset_time = key.time;
		const ListEdits edits = key.setting->kind == Kind::LIST ? add_list_edits(track, key, preset_time) : ListEdits{};
		track.knots.push_back({.time = key.time, .key = &key, .list = edits});
	}
	for (auto &[setting, track] : timeline->tracks)
		if (is_number(*setting))
			prepare_interpolation(*setting, track);
	const bool format_matters = std::isfinite(preset_time) || timeline->tracks.contains(find_setting("speed"));
	return {{timeline->keys}, timeline, format_2 && format_matters};
}

bool Keyframes::operator==(const Keyframes &other) const
{
	return format_2 == other.format_2 &&
	       (timeline == other.timeline || std::equal(begin(), end(), other.begin(), other.end()));
}

// Editing.

bool can_animate(const Setting &setting)
{
	return setting.group != Group::DISPLAY && setting.group != Group::EXPORT && setting.number != &Settings::time &&
	       setting.path != &Settings::materials;
}

void set_keyframes(Keyframes &keyframes, std::span<const Keyframe> added)
{
	std::vector<Keyframe> keys(keyframes.begin(), keyframes.end());
	keys.insert(keys.end(), added.begin(), added.end());
	keyframes = make_keyframes(std::move(keys), keyframes.format_2);
}

void delete_keyframes_at(Keyframes &keyframes, double time)
{
	std::vector<Keyframe> keys;
	std::ranges::remove_copy(keyframes, std::back_inserter(keys), time, &Keyframe::time);
	keyframes = make_keyframes(std::move(keys), keyframes.format_2);
}

const Keyframe *find_keyframe(const Keyframes &keyframes, const Keyframe &key)
{
	const auto found = std::lower_bound(keyframes.begin(), keyframes.end(), key, is_earlier_key);
	return found != keyframes.end() && *found == key ? &*found : nullptr;
}

// Evaluating.

bool is_keyed(const Scene &scene, const Setting &setting)
{
	return !scene.keyframes.empty() && scene.keyframes.timeline->tracks.contains(&setting) &&
	       !scene.set_by_flags.contains(&setting);
}

// Returns the index of the latest knot at or before this time, or 0 if there is none.
static size_t find_knot(const Track &track, double time)
{
	const auto second = track.knots.begin() + 1;
	return std::ranges::upper_bound(second, track.knots.end(), time, {}, &Knot::time) - second;
}

static bool is_inside_segment(const Track &track, size_t knot, double time)
{
	return track.interpolated && time > track.knots[knot].time && knot + 1 < track.knots.size();
}

static void evaluate_number(const Setting &setting, const Track &track, Settings &settings)
{
	const size_t knot = find_knot(track, settings.time);
	if (is_inside_segment(track, knot, settings.time))
		set_number(settings, setting, interpolate_segment(track, knot, settings.time));
	else if (setting.number)
		settings.*setting.number = track.knots[knot].value;
	else
		settings.*setting.integer = round_to_int(track.knots[knot].value);
}

// Integrates from the track's first knot. The value is constant before that knot and after the last.
static double integrate_track(const Track &track, double time)
{
	const size_t index = find_knot(track, time);
	const Knot &knot = track.knots[index];
	if (is_inside_segment(track, index, time))
		return knot.integral + integrate_segment(track, index, time);
	return knot.integral + knot.value * (time - knot.time);
}

static void evaluate_clock(const Track &speed, Settings &settings)
{
	const double origin = integrate_track(speed, 0);
	set_simulation_time(settings, integrate_track(speed, settings.time) - origin);
	settings.loop_offset = integrate_track(speed, settings.loop) - origin - settings.loop * settings.speed;
}

// A key of `preset` acts as a `preset` line does: it leaves alone whatever the scene sets for itself.
static void evaluate_preset(const Scene &scene, const Keyframe &key, Settings &settings)
{
	check(assign(settings, *key.setting, key.value));
	if (scene.keyframes.format_2)
		return;
	const Settings &own = scene.settings, &base = preset_settings(own.preset);
	for (const Setting &setting : all_settings()) {
		if (!is_set_by_preset(setting))
			continue;
		const bool in_file = scene.set_by_file.contains(&setting);
		if (setting.integer == &Settings::fx && !in_file) {
			const int added = own.fx & ~base.fx, removed = base.fx & ~own.fx;
			settings.fx = (settings.fx | added) & ~removed;
		} else if (in_file || !same_value(own, base, setting)) {
			copy_setting(settings, own, setting);
		}
	}
}

// Applies the latest key of a setting that is not a number, unless a later key of `preset` has overridden it.
// `preset_time` is the time of the `preset` key in force. That track sets it, and comes before the tracks that read it.
static void evaluate_step(const Scene &scene, const Track &track, double &preset_time, Settings &settings)
{
	const Knot &knot = track.knots[find_knot(track, settings.time)];
	const Setting &setting = *knot.key->setting;
	if (knot.time > settings.time || (knot.time < preset_time && is_set_by_preset(setting)))
		return;
	if (is_preset(setting)) {
		preset_time = knot.time;
		evaluate_preset(scene, *knot.key, settings);
	} else if (setting.kind == Kind::LIST) {
		const int mask = std::isfinite(preset_time) ? knot.list.changed_since_preset : knot.list.changed;
		settings.*setting.integer = (settings.*setting.integer & ~mask) | (knot.list.bits & mask);
	} else {
		check(parse_setting(settings, setting, knot.key->value));
	}
}

Settings keyed_settings(const Scene &scene)
{
	Settings settings = scene.settings;
	if (scene.keyframes.empty())
		return settings;
	double preset_time = -INFINITY;
	for (const auto &[setting, track] : scene.keyframes.timeline->tracks) {
		if (scene.set_by_flags.contains(setting))
			continue;
		if (is_number(*setting))
			evaluate_number(*setting, track, settings);
		else
			evaluate_step(scene, track, preset_time, settings);
	}
	for (const Setting *setting : scene.set_by_flags) // a key of `preset` may have overwritten these
		copy_setting(settings, scene.settings, *setting);
	static const Setting *const speed = find_setting("speed");
	if (is_keyed(scene, *speed) && !scene.keyframes.format_2)
		evaluate_clock(scene.keyframes.timeline->tracks.at(speed), settings);
	return settings;
}

double film_start(const Scene &scene)
{
	return scene.keyframes.empty() ? 0 : std::min(scene.keyframes.front().time, 0.0);
}

double frames_to_last_keyframe(const Scene &scene, double start)
{
	constexpr double ROUNDING = 1e-6; // of a frame
	return std::max(std::ceil((scene.keyframes.back().time - start) * scene.settings.fps - ROUNDING), 0.0) + 1;
}
