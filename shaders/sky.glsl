// The sky's light: sharp, within a pixel's footprint, or blurred for a rough surface.
#pragma once

#include "sky_equirect.glsl"
#include "sky_stars.glsl"

TEXTURE(SKY_TEXTURE, sky);
TEXTURE(FADING_SKY_TEXTURE, fading_sky);
TEXTURE(ATLAS_TEXTURE, atlas);
TEXTURE(FADING_ATLAS_TEXTURE, fading_atlas);

const int MAX_TAPS = 6;

vec3 in_sky_frame(vec3 v)
{
	return turn_about_z(v, light.sky_cos, -light.sky_sin);
}

// The rate is worked out from the direction's, not from neighbouring texture coordinates, so there is no seam.
vec2 uv_rate(vec3 direction, vec3 rate)
{
	float ring2 = max(dot(direction.xy, direction.xy), 1e-12);
	float turn = (direction.y * rate.x - direction.x * rate.y) / ring2;
	float tilt = (direction.z * dot(direction.xy, rate.xy) - ring2 * rate.z) * inversesqrt(ring2);
	return vec2(clamp(turn, -PI, PI) / (2 * PI), tilt / PI);
}

// Taps along the footprint's long axis, from the level that suits its short one. At a pole, where it spans
// many columns, the level is held to the angle that it covers.
vec3 filtered(vec2 uv, vec2 dx, vec2 dy, float angle)
{
	vec2 size = light.sky_sizes.xy, x = dx * size, y = dy * size;
	float longer = sqrt(max(dot(x, x), dot(y, y)));
	float shorter = max(abs(x.x * y.y - x.y * y.x) / max(longer, TINY), max(longer / MAX_TAPS, 1.));
	vec2 axis = dot(x, x) > dot(y, y) ? dx : dy;
	// The taps spread out from a point as the footprint lengthens, so no edge shows where a second joins the first.
	float aspect = max(longer / shorter, 1.), taps = ceil(aspect - 0.1),
	      lod = log2(min(shorter, max(angle * size.y / PI, 1.)));
	vec2 stride = axis * (1 - 1 / aspect) / max(taps - 1, 1.);
	vec3 sum = vec3(0);
	for (float tap = 0; tap < taps; tap++) {
		sum += textureLod(sky, uv + stride * (tap - (taps - 1) / 2), lod).rgb;
		LAST_ROUND_IF(tap + 1 >= taps);
	}
	return sum / taps;
}

vec3 sky_sharp(vec3 direction, vec3 dx, vec3 dy)
{
	direction = in_sky_frame(direction), dx = in_sky_frame(dx), dy = in_sky_frame(dy);
	vec2 uv = equirect_uv(direction), texels = light.sky_sizes.xy / vec2(2 * PI, PI); // to a radian
	float angle = sqrt(max(length2(dx), length2(dy)));
	bool fades = HAS(WITH_FADE) && light.sky_gains.y > 0;
	if (ON_SOFTWARE == 0 && !fades && angle * max(texels.x, texels.y) < length(direction.xy)) // within one texel
		return light.sky_gains.x * textureLod(sky, uv, 0).rgb;
	vec3 radiance = light.sky_gains.x * filtered(uv, uv_rate(direction, dx), uv_rate(direction, dy), angle);
	if (fades)
		radiance += light.sky_gains.y * textureLod(fading_sky, uv, log2(angle * light.sky_sizes.w / PI + TINY)).rgb;
	return radiance;
}

vec3 sky_stars(vec3 direction, vec3 dx, vec3 dy, vec2 off_center)
{
	if (!HAS(WITH_STARS) || light.sky_gains.z == 0)
		return vec3(0);
	return light.sky_gains.z * stars(in_sky_frame(direction), in_sky_frame(dx), in_sky_frame(dy), off_center);
}

vec3 atlas_level(vec2 uv, int level)
{
	vec2 texel = (uv * atlas_cells(level) + vec2(0.5, 0.5 + atlas_top(level))) / vec2(ATLAS_WIDTH, ATLAS_HEIGHT);
	vec3 radiance = light.sky_gains.x * textureLod(atlas, texel, 0).rgb;
	if (HAS(WITH_FADE) && light.sky_gains.y > 0)
		radiance += light.sky_gains.y * textureLod(fading_atlas, texel, 0).rgb;
	return radiance;
}

vec3 sky_irradiance(vec3 normal) // over pi
{
	return atlas_level(equirect_uv(in_sky_frame(normal)), ATLAS_LEVELS - 1);
}

// As a GGX surface reflects it. Below the atlas's first roughness, the sky's own levels stand in for the lobe's core.
vec3 sky_blurred(vec3 direction, float roughness, float footprint)
{
	float level = max(roughness - FIRST_ROUGHNESS, 0.) / ROUGHNESS_STEP;
	int lower = min(int(level), ATLAS_LEVELS - 2);
	vec2 uv = equirect_uv(in_sky_frame(direction));
	vec3 radiance = mix(atlas_level(uv, lower), atlas_level(uv, lower + 1), level - lower);
	if (roughness < FIRST_ROUGHNESS) {
		vec3 east = length(vec2(footprint, 1.5 * roughness * roughness)) * east_of(direction),
		     north = cross(direction, east);
		vec3 core = sky_sharp(direction, east, north) + sky_stars(direction, east, north, vec2(0));
		radiance = mix(core, radiance, square(square(roughness / FIRST_ROUGHNESS)));
	}
	return radiance;
}

struct SkyLight {
	vec3 toward, power; // the second over pi
	float size;         // its angular radius
};

SkyLight brightest_light()
{
	vec4 place = texelFetch(atlas, BRIGHTEST_PLACE, 0);
	return SkyLight(turn_about_z(normalize(place.xyz + 1e-9), light.sky_cos, light.sky_sin),
	                light.sky_gains.x * texelFetch(atlas, BRIGHTEST_POWER, 0).rgb, max(place.w, 0.01));
}

// A blurred background has its stars in it.
vec3 background_stars(vec3 direction, vec3 dx, vec3 dy, vec2 off_center)
{
	return HAS(WITH_BLUR) ? vec3(0) : light.sky_gains.w * sky_stars(direction, dx, dy, off_center);
}

vec3 background(vec3 direction, vec3 dx, vec3 dy)
{
	if (HAS(WITH_BLUR))
		return light.sky_gains.w * sky_blurred(direction, light.sky_roughness, max(length(dx), length(dy)));
	return light.sky_gains.w * sky_sharp(direction, dx, dy);
}
