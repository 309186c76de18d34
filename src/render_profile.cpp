// The disk's relativistic line profile: how much of a sharp line's flux arrives at each redshift.
//
// The camera's sky is cut into patches, in angle round the hole and ring number out from it. Within a patch's cells g
// is taken to be linear, and each spreads its flux over the g that it spans. A cell that an edge crosses is cut again.
#include "render_passes.h"

#include <numeric>

constexpr double LEAST_SPAN = 2, MOST_SPAN = 100; // of g, from 0
constexpr int MOST_CUTS = 4;
constexpr size_t RAYS_FOR_EDGES = 3; // in one cut, for each ray of the first

struct Corner {
	double g, flux; // for a cell of unit area
};

// Over a triangle on which it is linear, g is spread as a tent, from the least corner's through the middle's.
static void add_triangle(Profile &profile, std::array<Corner, 3> corners, double area)
{
	std::ranges::sort(corners, {}, &Corner::g);
	double low = corners[0].g / profile.bin_width, middle = corners[1].g / profile.bin_width,
	       high = corners[2].g / profile.bin_width;
	double flux = area * (corners[0].flux + corners[1].flux + corners[2].flux) / 3, below = 0;
	int last = static_cast<int>(high);
	profile.flux.resize(std::max<size_t>(profile.flux.size(), last + 1));
	for (int bin = static_cast<int>(low); bin <= last; bin++) {
		double edge = bin + 1;
		double share = edge >= high    ? 1
		               : edge < middle ? (edge - low) * (edge - low) / ((middle - low) * (high - low))
		                               : 1 - (high - edge) * (high - edge) / ((high - middle) * (high - low));
		profile.flux[bin] += flux * (share - std::exchange(below, share));
	}
}

// Where an edge still crosses it, each corner on the disk stands for its quarter.
static void add_cell(Profile &profile, const std::array<ProfileRay, 4> &rays, double area, double emissivity)
{
	std::array<Corner, 4> corners = {};
	size_t count = 0;
	for (const ProfileRay &ray : rays)
		if (double g = ray.g;
		    g > 0 && g < MOST_SPAN) // intensity over frequency cubed is invariant, and the width shifts too
			corners[count++] = {g, g * g * g * g * std::pow(ray.radius, -emissivity) * ray.solid_angle};
	if (count == 4 && std::ranges::count(rays, rays[0].signature, &ProfileRay::signature) == 4) {
		add_triangle(profile, {corners[0], corners[1], corners[3]}, area / 2);
		add_triangle(profile, {corners[0], corners[2], corners[3]}, area / 2);
	} else {
		for (const Corner &corner : std::span(corners).first(count))
			add_triangle(profile, {corner, corner, corner}, area / 4);
	}
}

static std::array<ProfileRay, 4> cell_of(const std::vector<ProfileRay> &rays, size_t patch, int x, int y)
{
	const ProfileRay *first = &rays[patch * PATCH_RAYS + y * (PATCH_CELLS + 1) + x];
	return {first[0], first[1], first[PATCH_CELLS + 1], first[PATCH_CELLS + 2]};
}

Profile line_profile(Renderer &renderer, const Scene &scene, int side)
{
	const Settings &settings = scene.settings;
	Shot hovering = shot_from(settings, Rig::SIMULATION);
	hovering.camera = still_pinhole(hovering.camera);
	hovering.camera.distance = std::max(hovering.camera.distance, nearest_distance(settings, Rig::EDITOR));
	set_stage(renderer.stage, scene, hovering);
	Profile profile = {settings.bin_width,
	                   std::vector<double>(nearest_int(std::ceil(LEAST_SPAN / settings.bin_width)))};
	Patches cover = cover_source(hovering.camera.distance, {1, settings.outer}, side);
	std::vector<vec2s> &patches = cover.corners;
	double &cell = cover.cell;
	const size_t most_patches = RAYS_FOR_EDGES * patches.size();
	const Shader shader = {"data_profile", (renderer.stage.state.variant & GEOMETRY_BITS) | NO_DELAY};

	time_pass("profile");
	for (int cuts = 0; !patches.empty(); cuts++, cell /= PATCH_CELLS) {
		std::vector<ProfileRay> rays = trace_patches<ProfileRay>(renderer.stage, shader, cover);
		std::vector<vec2s> crossed;
		std::vector<std::array<ProfileRay, 4>> edges;
		for (size_t patch = 0; patch < patches.size(); patch++)
			for (int within = 0; within < PATCH_CELLS * PATCH_CELLS; within++) {
				int x = within % PATCH_CELLS, y = within / PATCH_CELLS;
				std::array<ProfileRay, 4> corners = cell_of(rays, patch, x, y);
				if (std::ranges::count(corners, corners[0].signature, &ProfileRay::signature) == 4) {
					add_cell(profile, corners, cell * cell, settings.emissivity);
				} else {
					crossed.push_back(glms_vec2_add(patches[patch], make_vec2(x * cell, y * cell)));
					edges.push_back(corners);
				}
			}
		patches = cuts < MOST_CUTS && crossed.size() <= most_patches ? crossed : std::vector<vec2s>();
		for (size_t edge = patches.size(); edge < edges.size(); edge++)
			add_cell(profile, edges[edge], cell * cell, settings.emissivity);
	}
	double total = std::reduce(profile.flux.begin(), profile.flux.end());
	for (double &flux : profile.flux)
		flux = total > 0 ? flux / (total * settings.bin_width) : 0;
	return profile;
}
