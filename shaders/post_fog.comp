// Exponential fog, lit by the sky's mean radiance. It ends at a few camera distances, so the sky still shows through.
#include "post.glsl"

THREAD_PER_PIXEL;
TEXTURE(SKY_TEXTURE, sky);
OUTPUT(RESULT_IMAGE, result);

const float MAX_FOG_DEPTH = 4; // in units of the camera's distance from the hole

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (outside_picture(pixel))
		return;
	vec3 mean_sky = texelFetch(sky, ivec2(0), textureQueryLevels(sky) - 1).rgb;
	vec3 fog = post.fog_color.rgb + post.fog_color.w * mean_sky;
	float depth = 1 / max(fetch(motion, pixel).z, 1 / MAX_FOG_DEPTH);
	float transmittance = exp(-settings.fog_density * depth);
	vec4 color = fetch(source, pixel);
	vec3 fogged = mix(fog, color.rgb, transmittance);
	float weighted = luminance(mix(fog, apply_karis_weight(color), transmittance)); // fog has a Karis weight of 1
	imageStore(result, pixel, with_karis_weight(fogged, weighted));
}
