// Haze that glows with the sky's mean light. It ends at a few camera distances, so the sky still shows through.
#include "look.glsl"

THREAD_PER_PIXEL;
TEXTURE(2, sky);
OUTPUT(0, fogged);

const float FOG_REACH = 4;

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (outside(pixel, imageSize(fogged)))
		return;
	vec3 glow = look.fog_color.rgb + look.fog_color.w * texelFetch(sky, ivec2(0), args.x).rgb;
	float depth = 1 / max(fetch(motion, pixel).z, 1 / FOG_REACH);
	imageStore(fogged, pixel, vec4(mix(glow, fetch(source, pixel).rgb, exp(-look.fog_density * depth)), 1));
}
