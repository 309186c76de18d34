// Tabulates the specular BRDF's directional albedo for the split-sum approximation (Karis 2013), by importance
// sampling. A texel holds a scale and a bias, such that reflectance = scale f0 + bias. n.v runs across, and roughness
// down. The number of samples is a push constant, because a compiler would spend seconds unrolling a constant.
#include "base.glsl"
#include "scene_world.h"

THREAD_PER_PIXEL;
OUTPUT(RESULT_IMAGE, table);

// Smith's height-correlated masking and shadowing for GGX (Heitz 2014), divided by 4 n.l n.v.
float V_SmithGGXCorrelated(float n_dot_v, float n_dot_l, float alpha2)
{
	float masking = n_dot_l * sqrt(mix(n_dot_v * n_dot_v, 1, alpha2));
	float shadowing = n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1, alpha2));
	return 0.5 / (masking + shadowing);
}

// Schlick's (1994) approximation of the Fresnel reflectance.
float F_Schlick(float f0, float v_dot_h)
{
	return mix(f0, 1., square(square(1 - v_dot_h)) * (1 - v_dot_h));
}

// Returns a half vector with the density D_GGX n.h (Walter et al. 2007), from a point of a Fibonacci lattice.
vec3 sample_D_GGX(int index, float alpha2)
{
	float quantile = (index + 0.5) / args.count, phi = 2 * PI * fract(index * 0.618034); // 1 / the golden ratio
	float cos_theta2 = (1 - quantile) / (1 + (alpha2 - 1) * quantile);
	return vec3(sqrt(max(1 - cos_theta2, 0.)) * vec2(cos(phi), sin(phi)), sqrt(cos_theta2));
}

void main()
{
	ivec2 pixel = THIS_PIXEL;
	float n_dot_v = max(pixel.x / (BRDF_SIDE - 1.), 0.005), roughness = pixel.y / (BRDF_SIDE - 1.);
	float alpha2 = square(roughness * roughness);
	vec3 v = vec3(sqrt(max(1 - n_dot_v * n_dot_v, 0.)), 0, n_dot_v);
	vec2 sum = vec2(0);
	for (int index = 0; index < args.count; index++) {
		vec3 h = sample_D_GGX(index, alpha2);
		float v_dot_h = saturate(dot(v, h)), n_dot_l = max(2 * v_dot_h * h.z - n_dot_v, 0.);
		float weight = 4 * V_SmithGGXCorrelated(n_dot_v, n_dot_l, alpha2) * n_dot_l * v_dot_h / h.z; // D cancels
		float bias = F_Schlick(0., v_dot_h);
		sum += weight * vec2(1 - bias, bias);
	}
	imageStore(table, pixel, vec4(sum / max(sum.x + sum.y, args.count), 0, 0)); // the albedo is at most 1
}
