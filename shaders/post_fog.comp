// Haze that glows with the sky's mean light. It ends at a few camera distances, so the sky still shows through.
#include "post.glsl"

THREAD_PER_PIXEL;
TEXTURE(SKY_TEXTURE, sky);
OUTPUT(RESULT_IMAGE, fogged);

const float FOG_REACH = 4;

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (outside(pixel, imageSize(fogged)))
		return;
	vec3 glow = look.fog_color.rgb + look.fog_color.w * texelFetch(sky, ivec2(0), textureQueryLevels(sky) - 1).rgb;
	float depth = 1 / max(fetch(motion, pixel).z, 1 / FOG_REACH);
	vec4 own = fetch(source, pixel);
	float clear = exp(-settings.fog_density * depth);
	vec3 mixed = mix(glow, own.rgb, clear);
	imageStore(fogged, pixel,
	           vec4(mixed, (luminance(mix(glow, as_seen(own), clear)) + TINY) / (luminance(mixed) + TINY)));
}
