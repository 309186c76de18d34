// The split sum's table (Karis 2013): reflectance is f0 x + y, with n.v across and roughness down.
// The count of samples is an argument: as a constant, it would be unrolled for seconds.
#include "base.glsl"
#include "scene_world.h"

THREAD_PER_PIXEL;
OUTPUT(RESULT_IMAGE, table);

// Height-correlated Smith (Heitz 2014), over 4 n.l n.v.
float visibility(float n_dot_v, float n_dot_l, float alpha2)
{
	return 0.5 /
	       (n_dot_l * sqrt(mix(n_dot_v * n_dot_v, 1, alpha2)) + n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1, alpha2)));
}

// Schlick (1994): the share of 1 - f0 that is reflected too.
float fresnel(float v_dot_h)
{
	return square(square(1 - v_dot_h)) * (1 - v_dot_h);
}

// A half vector drawn from GGX (Walter et al. 2007).
vec3 ggx_half_vector(int index, float alpha2)
{
	float share = (index + 0.5) / args.count, around = 2 * PI * fract(index * 0.618034);
	float cosine2 = (1 - share) / (1 + (alpha2 - 1) * share);
	return vec3(sqrt(max(1 - cosine2, 0.)) * vec2(cos(around), sin(around)), sqrt(cosine2));
}

void main()
{
	ivec2 pixel = THIS_PIXEL;
	float n_dot_v = max(pixel.x / (BRDF_SIDE - 1.), 0.005), roughness = pixel.y / (BRDF_SIDE - 1.);
	float alpha2 = square(roughness * roughness);
	vec3 v = vec3(sqrt(max(1 - n_dot_v * n_dot_v, 0.)), 0, n_dot_v);
	vec2 sum = vec2(0);
	for (int index = 0; index < args.count; index++) {
		vec3 h = ggx_half_vector(index, alpha2);
		float v_dot_h = saturate(dot(v, h)), n_dot_l = max(2 * v_dot_h * h.z - n_dot_v, 0.);
		float weight = 4 * visibility(n_dot_v, n_dot_l, alpha2) * n_dot_l * v_dot_h / h.z;
		sum += weight * vec2(1 - fresnel(v_dot_h), fresnel(v_dot_h));
	}
	imageStore(table, pixel, vec4(sum / max(sum.x + sum.y, args.count), 0, 0));
}
