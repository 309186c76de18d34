// The whole picture: the grid's plane is met ray by ray.
#include "base.glsl"

void main()
{
	gl_Position = vec4(2 * quad_corner(VERTEX_INDEX) - 1, 0.5, 1);
}
