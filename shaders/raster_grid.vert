// A full-screen quad, on which raster_grid.frag ray-traces the ground grid.
#include "base.glsl"

void main()
{
	gl_Position = vec4(2 * quad_corner(VERTEX_INDEX) - 1, 0.5, 1);
}
