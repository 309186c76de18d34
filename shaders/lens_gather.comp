// Lists the pixels that see a sphere, by whether it traces reflections, so that no thread of that costly shader idles.
#define ARGS LatticeArgs
#include "lens_append.glsl"
#include "lens_pool.glsl"
#include "sphere_light.glsl"

void main()
{
	int slot = int(gl_GlobalInvocationID.x), signature = is_shown(slot) ? signature_at(slot) : HIT_SKY, list = -1;
	if (hit_in(signature) == HIT_SPHERE)
		list = spheres[signature / 4].roughness < ROUGHEST_MIRROR ? LIST_POLISHED : LIST_DULL;
	int place = append_to(list);
	if (list >= 0)
		listed[listed_pixel_at(list, place)] = slot;
}
