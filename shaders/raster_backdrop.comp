// The scene view's sky, which the spheres and the grid are drawn over.
#include "sky.glsl"

THREAD_PER_PIXEL;
OUTPUT(RESULT_IMAGE, color);
OUTPUT(MOTION_IMAGE, motion);

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (outside(pixel, ivec2(view.width, view.height)))
		return;
	vec2 film = on_image_plane(pixel + 0.5);
	float shrink = inversesqrt(1 + dot(film, film));
	vec3 right = view.axes[0].xyz, up = view.axes[1].xyz;
	vec3 direction = shrink * (view.axes[2].xyz + film.x * right + film.y * up);
	vec3 dx = shrink * view.pixel * (right - shrink * film.x * direction);
	vec3 dy = shrink * view.pixel * (up - shrink * film.y * direction);
	imageStore(color, pixel,
	           vec4(min(background(direction, dx, dy) + background_stars(direction, dx, dy, vec2(0)), BRIGHTEST), 1));
	if (HAS(WITH_MOTION))
		imageStore(motion, pixel, motion_of(pixel + 0.5, HUGE));
}
