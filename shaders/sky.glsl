// Looks up the sky's light: filtered over a ray's footprint for the background, or prefiltered for a rough surface.
// Directions are in the world's frame. dx and dy are ray differentials: the direction's change from pixel to pixel.
// While a new sky fades in, the old one is in the `fading_` textures. sky_lighting.h describes the atlas.
#pragma once

#include "sky_equirect.glsl"
#include "sky_stars.glsl"

TEXTURE(SKY_TEXTURE, sky);
TEXTURE(FADING_SKY_TEXTURE, fading_sky);
TEXTURE(ATLAS_TEXTURE, atlas);
TEXTURE(FADING_ATLAS_TEXTURE, fading_atlas);

const int MAX_ANISOTROPY = 6;

vec3 rotate_y(vec3 v, float cosine, float sine)
{
	return vec3(cosine * v.x + sine * v.z, v.y, cosine * v.z - sine * v.x);
}

// The sky is turned about z by sky-rotation, and then about y by sky-tilt. Both follow the right-hand rule.
vec3 from_sky_frame(vec3 v)
{
	return rotate_y(rotate_z(v, light.sky_cos, light.sky_sin), light.sky_tilt_cos, light.sky_tilt_sin);
}

vec3 in_sky_frame(vec3 v)
{
	return rotate_z(rotate_y(v, light.sky_tilt_cos, -light.sky_tilt_sin), light.sky_cos, -light.sky_sin);
}

bool sky_is_fading()
{
	return HAS(WITH_SKY_FADE) && light.fading_sky_gain > 0;
}

// Anisotropic filtering: taps along the footprint's major axis, from the mip level that suits its minor axis. Near a
// pole the footprint spans many columns, so the level is also limited by `angle`, its size in radians.
vec3 sample_anisotropic(vec2 uv, vec2 uv_dx, vec2 uv_dy, float angle)
{
	vec2 size = light.sky_sizes.xy, dx = uv_dx * size, dy = uv_dy * size; // in texels
	float major = sqrt(max(dot(dx, dx), dot(dy, dy)));
	float minor = max(abs(dx.x * dy.y - dx.y * dy.x) / max(major, TINY), max(major / MAX_ANISOTROPY, 1.));
	float lod = log2(min(minor, max(angle * size.y / PI, 1.)));
	float anisotropy = max(major / minor, 1.), taps = ceil(anisotropy - 0.1);
	// The taps spread out from one point as the footprint lengthens, so no edge shows where their number changes.
	vec2 stride = (dot(dx, dx) > dot(dy, dy) ? uv_dx : uv_dy) * (1 - 1 / anisotropy) / max(taps - 1, 1.);
	vec3 sum = vec3(0);
	for (float tap = 0; tap < taps; tap++) {
		sum += textureLod(sky, uv + stride * (tap - (taps - 1) / 2), lod).rgb;
		SOFTWARE_BREAK_IF(tap + 1 >= taps);
	}
	return sum / taps;
}

// Returns the mean radiance over a footprint, without the stars.
vec3 sky_radiance(vec3 direction, vec3 dx, vec3 dy)
{
	direction = in_sky_frame(direction);
	vec2 uv = equirect_uv(direction), texels_per_radian = light.sky_sizes.xy / vec2(2 * PI, PI);
	float angle = sqrt(max(length2(dx), length2(dy)));
	bool within_one_texel = angle * max(texels_per_radian.x, texels_per_radian.y) < length(direction.xy);
	if (ON_SOFTWARE == 0 && !sky_is_fading() && within_one_texel) // a software driver would run both branches
		return light.sky_gain * textureLod(sky, uv, 0).rgb;
	vec2 uv_dx = equirect_derivative(direction, in_sky_frame(dx));
	vec2 uv_dy = equirect_derivative(direction, in_sky_frame(dy));
	vec3 radiance = light.sky_gain * sample_anisotropic(uv, uv_dx, uv_dy, angle);
	if (sky_is_fading())
		radiance += light.fading_sky_gain * textureLod(fading_sky, uv, log2(angle * light.sky_sizes.w / PI + TINY)).rgb;
	return radiance;
}

// Returns the stars' radiance in a pixel. `off_center` is the ray's offset from the pixel's centre, in pixels.
vec3 sky_stars(vec3 direction, vec3 dx, vec3 dy, vec2 off_center)
{
	if (!HAS(WITH_STARS) || light.star_gain == 0)
		return vec3(0);
	return light.star_gain * filter_stars(in_sky_frame(direction), in_sky_frame(dx), in_sky_frame(dy), off_center);
}

// Returns false only if no star lies within `pixels` of the ray, along either axis of the picture.
bool sky_has_stars(vec3 direction, vec3 dx, vec3 dy, float pixels)
{
	if (!HAS(WITH_STARS) || light.star_gain == 0)
		return false;
	return may_find_stars(in_sky_frame(direction), in_sky_frame(dx), in_sky_frame(dy), pixels);
}

vec3 sample_atlas(vec2 uv, int level)
{
	vec2 texel = uv * atlas_map_size(level) + vec2(0.5, 0.5 + atlas_first_row(level));
	vec2 atlas_uv = texel / vec2(ATLAS_WIDTH, ATLAS_HEIGHT);
	vec3 radiance = light.sky_gain * textureLod(atlas, atlas_uv, 0).rgb;
	if (sky_is_fading())
		radiance += light.fading_sky_gain * textureLod(fading_atlas, atlas_uv, 0).rgb;
	return radiance;
}

// Returns the irradiance over pi, which is the radiance of a white Lambertian surface.
vec3 sky_irradiance(vec3 normal)
{
	return sample_atlas(equirect_uv(in_sky_frame(normal)), ATLAS_LEVELS - 1);
}

// Returns the radiance convolved with a GGX lobe. A roughness below MIN_ATLAS_ROUGHNESS counts as MIN_ATLAS_ROUGHNESS.
vec3 sky_prefiltered(vec3 direction, float roughness)
{
	float level = max(roughness - MIN_ATLAS_ROUGHNESS, 0.) / ROUGHNESS_STEP;
	int lower = min(int(level), ATLAS_LEVELS - 2);
	vec2 uv = equirect_uv(in_sky_frame(direction));
	return mix(sample_atlas(uv, lower), sample_atlas(uv, lower + 1), level - lower);
}

// Extends sky_prefiltered down to a roughness of 0, where the sky's mip levels stand in for the core of the lobe.
// `footprint` is the ray's own width, in radians.
vec3 sky_blurred(vec3 direction, float roughness, float footprint)
{
	vec3 radiance = sky_prefiltered(direction, roughness);
	if (roughness < MIN_ATLAS_ROUGHNESS) {
		vec3 dx = length(vec2(footprint, 1.5 * square(roughness))) * east_of(direction);
		vec3 dy = cross(direction, dx);
		vec3 core = sky_radiance(direction, dx, dy) + sky_stars(direction, dx, dy, vec2(0));
		radiance = mix(core, radiance, square(square(roughness / MIN_ATLAS_ROUGHNESS)));
	}
	return radiance;
}

// The sky's dominant light, such as a sun, as a disc that can cast shadows.
struct SkyLight {
	vec3 direction; // a unit vector toward the light
	vec3 power;     // radiance times solid angle, over pi
	float angular_radius;
};

SkyLight dominant_light()
{
	vec4 disc = texelFetch(atlas, DOMINANT_DIRECTION_TEXEL, 0);
	vec3 power = light.sky_gain * texelFetch(atlas, DOMINANT_POWER_TEXEL, 0).rgb;
	return SkyLight(from_sky_frame(normalize(disc.xyz + 1e-9)), power, max(disc.w, 0.01));
}

// Returns the sky as the camera sees it, which `sky off` hides and `sky-blur` blurs. Add background_stars to it.
vec3 background(vec3 direction, vec3 dx, vec3 dy)
{
	if (HAS(WITH_SKY_BLUR))
		return light.background_gain * sky_blurred(direction, light.sky_roughness, max(length(dx), length(dy)));
	return light.background_gain * sky_radiance(direction, dx, dy);
}

// A blurred background already includes its stars.
vec3 background_stars(vec3 direction, vec3 dx, vec3 dy, vec2 off_center)
{
	return HAS(WITH_SKY_BLUR) ? vec3(0) : light.background_gain * sky_stars(direction, dx, dy, off_center);
}
