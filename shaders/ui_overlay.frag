// Shades one of the overlay's shapes, with premultiplied alpha. A line is antialiased by its distance field.
#define ARGS ViewportArgs
#include "ui_shape.h"

#include "base_colormap.glsl"

TEXTURE(SOURCE_TEXTURE, glyph_atlas);
layout(location = 0) flat in vec4 corners;
layout(location = 1) flat in vec4 parameters;
layout(location = 2) flat in vec4 shape_color;
layout(location = 3) flat in int kind;
layout(location = 0) out vec4 color;

void main()
{
	vec2 offset = gl_FragCoord.xy - corners.xy, span = corners.zw - corners.xy;
	color = vec4(shape_color.rgb, 1) * shape_color.a;
	if (kind == SHAPE_GLYPH) {
		color *= texelFetch(glyph_atlas, ivec2(parameters.xy + offset), 0).r;
	} else if (kind == SHAPE_LINE) {
		vec2 nearest = span * saturate(dot(offset, span) / (dot(span, span) + TINY));
		color *= saturate(parameters.x / 2 + 0.5 - distance(offset, nearest));
	} else if (kind == SHAPE_COLORBAR) {
		float value = mix(parameters.x, parameters.y, offset.x / span.x);
		color = vec4(mapped_color(value, parameters.xy, int(parameters.z)), 1);
	}
}
