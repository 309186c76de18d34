// One of the overlay's shapes.
#define ARGS OverlayArgs
#include "base_colormap.glsl"
#include "ui_shape.h"

TEXTURE(SOURCE_TEXTURE, font);
layout(location = 0) flat in vec4 corners;
layout(location = 1) flat in vec4 detail;
layout(location = 2) flat in vec4 ink;
layout(location = 3) flat in int kind;
layout(location = 0) out vec4 color;

void main()
{
	vec2 within = gl_FragCoord.xy - corners.xy, span = corners.zw - corners.xy;
	color = vec4(ink.rgb, 1) * ink.a;
	if (kind == SHAPE_GLYPH)
		color *= texelFetch(font, ivec2(detail.xy + within), 0).r;
	else if (kind == SHAPE_LINE)
		color *= saturate(detail.x / 2 + 0.5 -
		                  distance(within, span * saturate(dot(within, span) / (dot(span, span) + TINY))));
	else if (kind == SHAPE_COLORBAR)
		color = vec4(mapped_color(mix(detail.x, detail.y, within.x / span.x), detail.xy, int(detail.z)), 1);
}
