// The scene as shaders see it, for C++ and GLSL: the variant bits, the uniform block and the spheres.
// src/render_scene.cpp fills these in. Positions are in r_s. The metric's terms and u = 1 / r have G = c = M = 1.
#pragma once

#include "base_shared.h"
#include "scene_choices.h"

// The bits of a shader variant, which HAS tests. A feature whose bit is off is compiled out.
// What the scene contains:
const int WITH_HOLE = 1 << 0;
const int WITH_TRANSLUCENCY = 1 << 1; // the disk's outer rim is translucent, so colour rays go on through it
const int WITH_SCATTERING = 1 << 2;   // the disk has an electron-scattering atmosphere
const int WITH_FLOW = 1 << 3;
const int WITH_SPOT = 1 << 4;
const int WITH_RIAF = 1 << 5;
const int GAS_BITS = WITH_FLOW | WITH_SPOT | WITH_RIAF;
const int WITH_SPHERES = 1 << 6;
const int WITH_LIGHT_PROBES = 1 << 7;
const int WITH_SECONDARY_RAYS = 1 << 8; // some sphere is a mirror or glass
const int WITH_GLASS = 1 << 9;
const int WITH_POINT_LIGHTS = 1 << 10;
const int WITH_STARS = 1 << 11;
const int WITH_SKY_FADE = 1 << 12; // two skies are cross-fading
const int WITH_SKY_BLUR = 1 << 13; // the background is blurred
// What the camera is like:
const int WITH_BOOST = 1 << 14; // it moves relative to its Observer
const int INGOING = 1 << 15;    // its Observer is in free fall, and may be inside the horizon: use ingoing coordinates
const int PANORAMIC = 1 << 16;  // its projection is equirectangular or fisheye
// What is wanted of the pass:
const int WITH_MOTION = 1 << 17;   // velocity and depth, for the effects
const int WITH_INSPECT = 1 << 18;  // one term of the spheres' shading, in place of the picture
const int ONLY_GEOMETRY = 1 << 19; // where the rays end, with no shading
// How much the tracer computes. With neither delay bit, the delay is approximate, which is enough for colour.
const int NO_AZIMUTH = 1 << 20;
const int NO_DELAY = 1 << 21;
const int EXACT_DELAY = 1 << 22;
const int NO_SKY = 1 << 23;       // it is enough to know that a ray escapes, without its direction
const int CONE_TRACING = 1 << 24; // a ray is a cone, and stops at any sphere that touches it

// What stopped a ray. It must fit in the low two bits of a path_signature.
const int HIT_SKY = 0, HIT_HOLE = 1, HIT_DISK = 2, HIT_SPHERE = 3;

// The local frame from which rays are launched, at the camera or on a sphere. It is a zero-angular-momentum observer
// (ZAMO), or with INGOING the "rain" observer, who has fallen from rest at infinity.
struct ALIGNED Observer {
	float4 e_r, e_theta, e_phi; // unit vectors in the world
	float distance;             // in r_s
	float u, sin_theta;
	float lapse;             // its energy at infinity: sqrt(Sigma Delta / A) for a ZAMO, and 1 for the rain
	float omega;             // the frame-dragging angular velocity, 2 a r / A
	float root_A_over_sigma; // sqrt(A / Sigma), where A is the metric's term, not the spin
	float root_sigma;
	float radial_rate;     // lapse sqrt(A) u^2: du / d(Mino time) of a radial ray
	float infall_speed;    // the rain's speed past a ZAMO, or 0
	float ingoing_azimuth; // the rain's ingoing azimuth, less the azimuth of e_r
	COMPARABLE(Observer)
};

// The uniforms are grouped by the work that a change to them invalidates; see the cache keys in src/render_passes.h.

// The camera, which aims the primary rays.
struct ALIGNED View {
	Observer camera;
	float4 local_axes[3]; // the picture's right, up and forward axes, each as (right, up, inward) of the observer
	float4 velocity;      // the camera's four-velocity in the observer's frame, with time in w
	float4 axes[3];       // the rows of the view matrix, from the world to (right, up, forward)
	float width, height;  // in pixels, of the band being rendered
	float center_row;     // the band's row on which the whole picture is centred
	float full_height;    // of the whole picture
	float pixel_angle;    // a pixel's angular size at the picture's centre, in radians
	int projection, samples, interpolate;
	int ring_rays; // the density of the rays across the photon ring (see lens_ring.comp), or 0 for none
	COMPARABLE(View)
};

// The hole and the disk, which bend and stop every ray. A greater u is nearer the hole.
struct Hole {
	float4 flux_gaps;    // of DiskFlux in src/scene.h: x0 minus each of the three roots, and x0 itself
	float4 flux_weights; // the weight of each of those terms
	float flux_scale;    // 1 / the peak flux
	float u_isco;
	float spin, u_horizon;
	float outer_horizon, inner_horizon; // radii, in M
	float u_capture;                    // an infalling ray above this u is captured, and can hit nothing more
	float u_innermost;                  // there is nothing to hit above this u, though a ray may still turn round there
	float u_outer, u_inner;             // the disk's edges, or -1 if there is no disk
	float u_opaque;                     // the disk is translucent in colour between this and u_outer
	float step_error;                   // the error allowed in one step of the integrator
	float temperature;                  // the disk's peak, in kelvin
	COMPARABLE(Hole)
};

// The bounding volume hierarchy of the spheres.
struct ALIGNED Bvh {
	int node_count;
	float u_farthest; // no sphere reaches below this u
	COMPARABLE(Bvh)
};

// The light sources, which light the spheres as well as the picture.
struct ALIGNED Light {
	float sky_gain, fading_sky_gain, star_gain;
	float background_gain;  // 1, or 0 with `sky off`
	float4 sky_sizes;       // in texels. xy: the sky; zw: the one fading out. textureSize is slow on some drivers
	float4 white;           // the black-body table's entry for WHITE_KELVIN
	float4 point_lights;    // the indices of the star spheres that are point lights
	float sky_cos, sky_sin; // of sky-rotation
	float sky_roughness;    // sky-blur, as a GGX roughness
	float sky_tilt_cos, sky_tilt_sin;
	float disk_gain, glow, beaming;
	int star_levels;       // the depth of the star quadtree's grid
	int point_light_count; // how many of `point_lights` are in use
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

// The uniforms that change only the shading.
struct FrameUniforms {
	View previous;           // the camera one VELOCITY_TIME_STEP earlier, if velocities are wanted
	float4 previous_axes[3]; // the camera's axes a frame ago; w is how far it has moved along each, over its distance
	float previous_pixel_angle; // the pixel_angle a frame ago
	float turbulence;
	float eddy_life;       // the lifetime of a layer of turbulence, in r_s/c
	float eddy_phase;      // the fraction of the current lifetime that has passed
	float eddy_generation; // how many lifetimes have passed
	float eddy_loop;       // the number of generations after which the eddies repeat, or 0
	int inspect;
	int selected;           // the sphere to outline, or -1
	float outline_radiance; // cancels the exposure, so that the outline always looks the same
	float headlamp;         // the radiance of the editor's headlamp
	float karis_scale;      // k of the Karis weight 1 / (1 + k luminance) for samples; 0 in float output
	int rasterised;         // 1 in the scene view
	int grid, mesh, wireframe, subdivision;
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
	float4 shape;    // xyz: the centre; w: the radius
	float4 albedo;   // w: metallic
	float4 emission; // w: its temperature in kelvin, or 0 if it is not a star
	float roughness;
	float ior;          // the index of refraction; 1 is opaque
	int is_marker;      // it stands for the hole in the scene view
	int is_point_light; // it is one of the point lights
};

// Nodes are stored in depth-first order, so a node's first child follows it and traversal needs no stack.
struct BvhNode {
	float4 center; // w: the node to skip to if the ray misses this box
	float4 extent; // half the box's size. w: a leaf's sphere, or -1
};
const int BVH_ROW = 512; // nodes in a row of the BVH's texture, at two texels each

// An entry in the scene view's back-to-front order of spheres.
struct SortEntry {
	float depth_key;
	int sphere;
};

// What the data probe reads at one point of the picture.
struct Pick {
	int sphere; // -1 for none
	float values[CHANNEL_COUNT];
};

// A light path is a header, (point count, hit), followed by room for this many points (x, y, z, delay).
const int PATH_POINTS = 1023;
const int PATH_THREADS = 32;

// A light probe has this many spherical harmonics. rgb: the light of the disk and the spheres; a: the sky's occlusion.
const int HARMONICS = 9;

const float VELOCITY_TIME_STEP = 0.0625f; // in frames: the time step over which lensed velocities are differenced
const float MAX_TRACED_ROUGHNESS = 0.32f; // a rougher sphere takes its reflections from its light probe alone
const int GRID_CELLS_PER_RS = 3;
const int BRDF_SIDE = 64, NOISE_SIDE = 512; // in texels
const int SERIES_ORDER = 10;                // of the power series for one step of a ray

// The rows of the black-body table.
const int PLANCK_ROW = 0; // true luminance
const int DISK_ROW = 1;   // luminance as the disk shows it, with `glow`
const float WHITE_KELVIN = 6500.;
