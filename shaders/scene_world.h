// What the lens and raster passes know of the scene, for C++ and GLSL. Positions are in r_s. The terms of the
// metric, and u = 1/r, have G = c = M = 1.
#pragma once

#include "base_shared.h"
#include "scene_choices.h"

// Bits of a shader's variant. The software drivers pay for a branch that is never taken, so it is compiled out.
const int WITH_HOLE = 1, WITH_SPHERES = 2, WITH_LIGHT_PROBES = 4, WITH_STARS = 8, WITH_FADE = 16, WITH_MOTION = 32,
          WITH_INSPECT = 64, WITH_BLUR = 128, ONLY_GEOMETRY = 256;
// What a tracer may leave out. The colour needs the delay only roughly.
const int NO_AZIMUTH = 512, NO_DELAY = 1024, EXACT_DELAY = 2048;
const int THICK_RAYS = 4096;        // that stop at any sphere nearby
const int WITH_TRANSLUCENCY = 8192; // rays go on through the disk's wisps
const int WITH_MIRRORS = 16384, WITH_POINT_LIGHTS = 32768;
const int WITH_BOOST = 1 << 16; // the camera moves past its observer
const int INGOING = 1 << 17;    // that one is the rain, and may be inside the horizon
const int PANORAMIC = 1 << 18;  // it is no pinhole
const int WITH_FLOW = 1 << 19, WITH_SPOT = 1 << 20, WITH_RIAF = 1 << 22, GAS_BITS = WITH_FLOW | WITH_SPOT | WITH_RIAF;
const int WITH_SCATTERING = 1 << 23;
const int NO_SKY = 1 << 21; // it is enough to know that a ray escapes

const int HIT_SKY = 0, HIT_HOLE = 1, HIT_DISK = 2, HIT_SPHERE = 3;

// One who has no angular momentum, beside the camera or on a sphere: hovering, or fallen from far away.
struct ALIGNED Observer {
	float4 e_r, e_theta, e_phi;
	float distance, u, sin_theta;
	float lapse;    // its energy: sqrt(Sigma Delta / A) if it hovers
	float dragging; // 2 a r / A
	float root_a_over_sigma;
	float root_sigma;
	float plunge;  // lapse sqrt(A) u^2
	float fall;    // its speed past one who hovers
	float winding; // its ingoing azimuth, less that of e_r
	COMPARABLE(Observer)
};

// The parts of the world are apart by what a change undoes. This one aims the camera's rays.
struct ALIGNED View {
	Observer camera;
	float4 aim[3];   // the picture's right, up and forward, as (right, up, inward) of the observer
	float4 velocity; // the camera's four-velocity, in that frame too
	float4 axes[3];  // its aim in the world; w is the origin's place along each, from the camera
	float width, height;
	float middle, full_height; // if this is a band: the row on which the picture is centred, and its height
	float pixel;               // its angle, in the middle of the picture
	int projection, samples, interpolate;
	int ring_rays; // for each gap that the photon ring's pass cuts, or 0
	COMPARABLE(View)
};

// This one and the next bend and stop any ray.
struct Hole {
	float4 flux_gaps, flux_weights; // of DiskFlux: x0 less each root. The last is for the root 0
	float flux_scale, u_isco;       // the first is 1 / the peak
	float spin, u_horizon;
	float outer_horizon, inner_horizon;
	float u_lost;           // a ray that falls past this meets nothing more
	float u_empty;          // nor does one that is past this, and can no longer turn round
	float u_outer, u_inner; // the disk's edges
	float u_opaque;         // beyond this, colour shows it as wisps
	float step_error;
	float temperature;
	COMPARABLE(Hole)
};

struct ALIGNED Bvh {
	int node_count;
	float u_farthest; // there is no sphere further out
	COMPARABLE(Bvh)
};

// What lights the spheres, as well as the picture.
struct ALIGNED Light {
	float4 sky_gains; // of the sky, of the one fading out, of the stars, and of the background
	float4 sky_sizes; // in texels, of those two: drivers are slow to tell
	float4 white;     // a black body at WHITE_KELVIN, as the table has it
	float4 lamps;     // the shining spheres that light the others directly; any more do so through the light probes
	float sky_cos, sky_sin, sky_roughness;
	float sky_tilt_cos, sky_tilt_sin;
	float disk_gain, glow, beaming;
	int star_levels, lamp_count;
	COMPARABLE(Light)
};

// The hot gas, and light in physical units. Lengths are in M. A factor that can span many decades is held as its log2.
struct ALIGNED Gas {
	float log2_scale;     // the unit of the intensity that the transfer sums, in erg/s/cm^2/Hz/sr
	float panel_sigmas;   // the length of a quadrature panel, in standard deviations of a Gaussian
	float spectral_index; // of the flow and the spot

	float flow_radius, flow_flatness, flow_rotation;
	float log2_flow_emission; // j per M at the observed frequency, over the scale
	float log2_flow_opacity;  // alpha per M at the observed frequency

	float spot_radius, spot_size, spot_omega;
	float spot_phase;         // its azimuth, for light with no delay
	float log2_spot_emission; // j per M at the observed frequency, over the scale

	float riaf_theta_e; // kT / (m_e c^2) at r = 1
	float riaf_thickness, riaf_infall, riaf_pitch_cos, riaf_pitch_sin;
	float log2_cyclotron;   // nu_B / nu at r = 1
	float log2_synchrotron; // n e^2 nu / (2 sqrt(3) c) per M, at r = 1
	float log2_faraday;     // n e^2 / (m_e c nu) per M, at r = 1
	float log2_planck;      // 2 h nu^3 / c^2
	float photon_theta_e;   // h nu / (m_e c^2)

	float log2_disk_planck; // 2 h nu^3 / c^2, over the hardening factor to the fourth
	float photon_kelvin;    // h nu / k, over the hardening factor
	float log2_jansky;      // the flux from one square r_s of unit intensity
	float beam_sigma;       // of the telescope's beam, in pixels
	COMPARABLE(Gas)
};

// What changes only the shading.
struct FrameUniforms {
	View previous;           // MOMENT_AGO, if velocities are wanted
	float4 previous_axes[3]; // a frame ago; w is how far the camera has come along each, over its distance
	float previous_pixel;
	float turbulence;
	float eddy_life, eddy_phase;      // in r_s/c, and the part of it that has passed
	float eddy_generation, eddy_loop; // the generations after which they repeat, or 0
	int inspect, selected;
	float outline_radiance; // such that exposure does not change how it looks
	float lamp;
	float highlight_press; // 1 / the luminance at which a finished picture has about topped out; 0 for floats
	int rasterised, grid, mesh, wireframe, subdivision; // the scene view, and how it draws
	COMPARABLE(FrameUniforms)
};

struct SceneUniforms {
	View view;
	Hole hole;
	Bvh bvh;
	Light light;
	Gas gas;
	FrameUniforms per_frame;
	COMPARABLE(SceneUniforms)
};

struct GpuSphere {
	float4 shape;    // centre and radius
	float4 albedo;   // and metallic
	float4 emission; // and its kelvin, or 0
	float roughness;
	int is_marker, is_lamp;
};

struct Pick {
	int sphere; // -1 for none
	float values[CHANNEL_COUNT];
};

// A light path has up to this many points: x, y, z and the delay. Before them is one of their count and the hit.
const int PATH_POINTS = 1023, PATH_THREADS = 32;

struct Ranked {
	float farness;
	int sphere;
};

// In depth-first order: a node's first child follows it.
struct BvhNode {
	float4 center; // w is the node to go on to if the box is missed
	float4 extent; // w is the sphere of a leaf, or -1
};

// A light probe is this many spherical harmonics of the light from the disk and spheres, and in w of the sky that is
// hidden.
const int HARMONICS = 9;

const float MOMENT_AGO = 0.0625f;    // in frames
const float ROUGHEST_MIRROR = 0.32f; // by here, the light probe has taken over
const int GRID_CELLS_PER_RS = 3;
const int BRDF_SIDE = 64, NOISE_SIDE = 512;
const int SERIES_ORDER = 10; // of a ray's step

const int TRUE_HEAT = 0, DISK_HEAT = 1; // rows of the table of black bodies: as they are, and as the disk shows them
const float WHITE_KELVIN = 6500.;
