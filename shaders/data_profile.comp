// Rays for the line profile, on rings about the hole that cover the disk whatever the camera's aim.
// Each gives its redshift, its radius in r_s and its share of solid angle, which is 0 if it misses the disk.
#define ARGS ProfileArgs
#include "disk.glsl"
#include "ray_trace.glsl"

THREAD_PER_PIXEL;
BUFFER(RESULT_BUFFER, writeonly, vec4 rays[]);

void main()
{
	ivec2 pixel = THIS_PIXEL;
	float ring = (pixel.y + 0.5) / args.side * asinh(args.widest / args.finest), angle = args.finest * sinh(ring);
	float around = 2 * PI * (pixel.x + fract(0.618034 * pixel.y)) / args.side;
	float sine = angle < 0.01 ? angle : sin(angle); // a GPU's sine has a fixed error, not a relative one
	vec3 aim = vec3(sine * cos(around), sine * sin(around), cos(angle));
	End end = trace(aim);
	vec4 ray = vec4(disk_redshift(end.u, end.photon), 0.5 / end.u, sine * cosh(ring), 0);
	rays[pixel.y * args.side + pixel.x] = end.hit == HIT_DISK ? ray : vec4(0);
}
