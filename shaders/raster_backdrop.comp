// Fills the scene view with the unlensed sky. The spheres and the grid are then rasterised over it.
#include "sky.glsl"

THREAD_PER_PIXEL;
OUTPUT(RESULT_IMAGE, color);
OUTPUT(MOTION_IMAGE, motion);

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (out_of_bounds(pixel, ivec2(view.width, view.height)))
		return;
	vec2 on_plane = on_image_plane(pixel + 0.5);
	float inverse_length = inversesqrt(1 + dot(on_plane, on_plane));
	vec3 right = view.axes[0].xyz, up = view.axes[1].xyz;
	vec3 direction = inverse_length * (view.axes[2].xyz + on_plane.x * right + on_plane.y * up);
	// The ray differentials, which size the sky's filter.
	vec3 dx = inverse_length * view.pixel_angle * (right - inverse_length * on_plane.x * direction);
	vec3 dy = inverse_length * view.pixel_angle * (up - inverse_length * on_plane.y * direction);
	vec3 radiance = background(direction, dx, dy) + background_stars(direction, dx, dy, vec2(0));
	imageStore(color, pixel, vec4(min(radiance, MAX_RADIANCE), 1));
	if (HAS(WITH_MOTION))
		imageStore(motion, pixel, straight_ray_motion(pixel + 0.5, HUGE));
}
