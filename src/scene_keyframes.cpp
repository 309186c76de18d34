// Keyframes: reading and writing their lines, and the scene that they give at a time.
#include "scene.h"

bool can_animate(const Setting &setting)
{
	return setting.group != Group::DISPLAY && setting.group != Group::EXPORT && setting.number != &Settings::time &&
	       setting.path != &Settings::materials;
}

// Parted by blanks or = outside quotes. A comma after one is only punctuation.
static Strings split_pairs(std::string_view text)
{
	Strings words(1);
	for (size_t at = 0, last = 0; at < text.size(); at = last + 1) {
		last = words.back().empty() ? past_quotes(text, at) : at;
		if (text[at] != ' ' && text[at] != '\t' && text[at] != '=')
			words.back() += text.substr(at, last + 1 - at);
		else if (!words.back().empty())
			words.emplace_back();
	}
	for (std::string &word : words)
		word.resize(word.find_last_not_of(",;:") + 1);
	std::erase(words, "");
	return words;
}

void set_keyframe(std::vector<Keyframe> &keyframes, const Keyframe &key)
{
	std::erase_if(keyframes, [&](const Keyframe &old) { return old.time == key.time && old.setting == key.setting; });
	auto order = [](const Keyframe &each) { return std::pair(each.time, each.setting); };
	keyframes.insert(std::ranges::upper_bound(keyframes, order(key), {}, order), key);
}

void delete_keyframes_at(std::vector<Keyframe> &keyframes, double time)
{
	std::erase_if(keyframes, [&](const Keyframe &key) { return key.time == time; });
}

Error parse_keyframes(std::string_view text, const Path &folder, std::vector<Keyframe> &keyframes)
{
	const Strings words = split_pairs(text);
	if (words.size() < 3 || words.size() % 2 == 0)
		return {"expected TIME, then a NAME and a VALUE for each setting"};
	double time = 0;
	if (Error error = parse_number(words[0], find_setting("time")->least, find_setting("time")->most, time))
		return with_context("time", error);
	for (size_t at = 1; at < words.size(); at += 2) {
		const Setting *setting = find_setting(words[at]);
		if (!setting)
			return unknown_name("setting", setting_names(), words[at]);
		if (!can_animate(*setting))
			return {setting->name + " cannot have keyframes"};
		std::string value;
		Settings trial;
		Error error = unquote(words[at + 1], value);
		if (error || (error = parse_setting(trial, *setting, value, folder)))
			return with_context(setting->name, error);
		set_keyframe(keyframes, {time, setting, setting->kind == Kind::LIST ? value : setting_text(trial, *setting)});
	}
	return {};
}

bool is_keyed(const Scene &scene, const Setting &setting)
{
	return std::ranges::count(scene.keyframes, &setting, &Keyframe::setting) &&
	       !std::ranges::count(scene.held, &setting);
}

struct Knot {
	double time, value;
};

// Fritsch and Butland's (1984): a harmonic mean, which never overshoots. At an end it comes from three knots.
static double slope_at(std::span<const Knot> knots, size_t at)
{
	auto width = [&](size_t piece) { return knots[piece + 1].time - knots[piece].time; };
	auto rise = [&](size_t piece) { return (knots[piece + 1].value - knots[piece].value) / width(piece); };
	if (knots.size() == 2)
		return rise(0);
	if (at > 0 && at + 1 < knots.size()) {
		double before = 2 * width(at) + width(at - 1), after = width(at) + 2 * width(at - 1);
		return rise(at - 1) * rise(at) > 0 ? (before + after) / (before / rise(at - 1) + after / rise(at)) : 0;
	}
	size_t near = at == 0 ? 0 : at - 1, far = at == 0 ? 1 : at - 2;
	double slope = rise(near) + (rise(near) - rise(far)) * width(near) / (width(near) + width(far));
	return std::clamp(slope, std::min(0.0, 3 * rise(near)), std::max(0.0, 3 * rise(near)));
}

// The time is strictly between the first knot's and the last's.
static double monotone_cubic(std::span<const Knot> knots, double time)
{
	size_t next = std::ranges::upper_bound(knots, time, {}, &Knot::time) - knots.begin();
	const Knot &from = knots[next - 1], &to = knots[next];
	double width = to.time - from.time, t = (time - from.time) / width;
	return std::lerp(from.value, to.value, t * t * (3 - 2 * t)) +
	       width * t * (1 - t) * ((1 - t) * slope_at(knots, next - 1) - t * slope_at(knots, next));
}

static void follow_number(const std::vector<Keyframe> &keyframes, const Setting &setting, Settings &settings)
{
	std::vector<Knot> knots;
	const Keyframe *latest = nullptr;
	bool smooth = true, in_logarithm = setting.kind == Kind::SCALE;
	for (const Keyframe &key : keyframes)
		if (key.setting == &setting) {
			latest = !latest || key.time <= settings.time ? &key : latest;
			smooth = smooth && looks_numeric(key.value);
			in_logarithm =
			    knots.emplace_back(Knot{key.time, strtod(key.value.c_str(), nullptr)}).value > 0 && in_logarithm;
		}
	if (!latest)
		return;
	check(parse_setting(settings, setting, latest->value));
	if (!smooth || settings.time <= latest->time || settings.time >= knots.back().time)
		return;
	for (Knot &knot : knots)
		knot.value = in_logarithm ? std::log(knot.value) : knot.value;
	double value = monotone_cubic(knots, settings.time);
	set_number(settings, setting, in_logarithm ? std::exp(value) : value);
}

Settings keyed_settings(const Scene &scene)
{
	Settings settings = scene.settings;
	if (scene.keyframes.empty())
		return settings;
	for (const Keyframe &key : scene.keyframes)
		if (key.time <= settings.time && !is_number(*key.setting) && !std::ranges::count(scene.held, key.setting))
			check(assign(settings, *key.setting, key.value));
	for (const Setting &setting : all_settings())
		if (is_number(setting))
			follow_number(scene.keyframes, setting, settings);
	for (const Setting *setting : scene.held)
		copy_setting(settings, scene.settings, *setting);
	return settings;
}

double film_start(const Scene &scene)
{
	return scene.keyframes.empty() ? 0 : std::min(scene.keyframes.front().time, 0.0);
}

double frames_to_last_keyframe(const Scene &scene, double start)
{
	return std::max(std::ceil((scene.keyframes.back().time - start) * scene.settings.fps - 1e-6), 0.0) + 1;
}
