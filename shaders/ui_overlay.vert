// A rectangle round each of the overlay's shapes.
#define ARGS OverlayArgs
#include "base.glsl"
#include "ui_shape.h"

BUFFER(SHAPES_BUFFER, readonly, Shape shapes[]);
layout(location = 0) flat out vec4 corners;
layout(location = 1) flat out vec4 detail;
layout(location = 2) flat out vec4 ink;
layout(location = 3) flat out int kind;

void main()
{
	Shape shape = shapes[VERTEX_INDEX / 6];
	corners = shape.corners, detail = shape.detail, ink = shape.color, kind = shape.kind;
	vec2 side = quad_corner(VERTEX_INDEX % 6), point = mix(corners.xy, corners.zw, side);
	if (kind == SHAPE_LINE) {
		vec2 along = normalize(corners.zw - corners.xy + vec2(1e-3, 0)) * (detail.x / 2 + 1);
		point = mix(corners.xy - along, corners.zw + along, side.x) + vec2(-along.y, along.x) * (2 * side.y - 1);
	}
	gl_Position = vec4(2 * point / vec2(args.width, args.height) - 1, 0.5, 1);
}
