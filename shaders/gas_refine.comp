// Many rays for each pixel that an edge or a thin ring crosses. The group shares out its rough pixels' rays, so that no
// thread waits for another's.
#include "gas_shine.glsl"

const int GROUP = GROUP_WIDTH * GROUP_HEIGHT, RAYS = 16;
const float ROUGH = 0.06; // a second difference, over the intensity

LAYERED_TEXTURE(SOURCE_TEXTURE, first_rays);
shared int rough_count;
shared ivec2 rough[GROUP];
shared vec2 results[GROUP];

vec4 first_at(ivec2 pixel)
{
	return texelFetch(first_rays, ivec3(clamp(pixel, ivec2(0), ivec2(view.width, view.height) - 1), 0), 0);
}

bool bends(ivec2 pixel, ivec2 way)
{
	vec4 own = first_at(pixel), before = first_at(pixel - way), after = first_at(pixel + way);
	vec2 bend = abs(before + after - 2 * own).xy;
	return bend.x > ROUGH * (own.x + 0.1) || bend.y > ROUGH ||
	       ((before.z != own.z || after.z != own.z) && own.x > 0.01);
}

void main()
{
	int thread = int(gl_LocalInvocationIndex), ray = thread % RAYS;
	ivec2 pixel = THIS_PIXEL;
	if (thread == 0)
		rough_count = 0;
	barrier();
	if (!outside(pixel, ivec2(view.width, view.height))) {
		if (bends(pixel, ivec2(1, 0)) || bends(pixel, ivec2(0, 1)))
			rough[atomicAdd(rough_count, 1)] = pixel;
		else
			imageStore(shine, ivec3(pixel, 0), first_at(pixel));
	}
	barrier();
	for (int first = 0; first < rough_count; first += GROUP / RAYS) {
		int own = first + thread / RAYS;
		if (own < rough_count) // a lattice with one ray in each of its rows and columns
			results[thread] = shine_at(rough[own] + (vec2(ray, ray * 7 % RAYS) + 0.5) / RAYS).xy;
		barrier();
		if (own < rough_count && ray == 0) {
			vec2 sum = vec2(0);
			for (int other = 0; other < RAYS; other++)
				sum += results[thread + other];
			imageStore(shine, ivec3(rough[own], 0), vec4(sum / RAYS, 0, 0));
		}
		barrier();
	}
}
