// The telescope's picture with one sample: the ray through each pixel's centre, with a layer for each of I, Q, U and V.
#include "data_telescope.glsl"

THREAD_PER_PIXEL;
LAYERED_OUTPUT(RESULT_IMAGE, stokes_layers);

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (out_of_bounds(pixel, ivec2(view.width, view.height)))
		return;
	vec4 flux =
	    trace_telescope_ray(pixel_position(pixel + 0.5 - vec2(0.5 * view.width, view.center_row)), pixel_area()).flux;
	for (int layer = 0; layer < imageSize(stokes_layers).z; layer++)
		imageStore(stokes_layers, ivec3(pixel, layer), vec4(flux[layer]));
}
