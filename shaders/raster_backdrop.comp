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
	vec2 film = on_image_plane(pixel + 0.5);
	float normalizer = inversesqrt(1 + dot(film, film));
	vec3 right = view.axes[0].xyz, up = view.axes[1].xyz;
	vec3 direction = normalizer * (view.axes[2].xyz + film.x * right + film.y * up);
	// The ray differentials, which size the sky's filter.
	vec3 dx = normalizer * view.pixel_angle * (right - normalizer * film.x * direction);
	vec3 dy = normalizer * view.pixel_angle * (up - normalizer * film.y * direction);
	vec3 radiance = background(direction, dx, dy) + background_stars(direction, dx, dy, vec2(0));
	imageStore(color, pixel, vec4(min(radiance, MAX_RADIANCE), 1));
	if (HAS(WITH_MOTION))
		imageStore(motion, pixel, straight_ray_motion(pixel + 0.5, HUGE));
}
