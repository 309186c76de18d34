// Expands each of the overlay's shapes into a quad. There is no vertex buffer: six vertices read one Shape.
#define ARGS ViewportArgs
#include "ui_shape.h"

#include "base.glsl"

BUFFER(OVERLAY_SHAPES_BUFFER, readonly, Shape shapes[]);
layout(location = 0) flat out vec4 corners;
layout(location = 1) flat out vec4 parameters;
layout(location = 2) flat out vec4 shape_color;
layout(location = 3) flat out int kind;

void main()
{
	Shape shape = shapes[VERTEX_INDEX / 6];
	corners = shape.corners;
	parameters = shape.parameters;
	shape_color = shape.color;
	kind = shape.kind;
	vec2 corner = quad_corner(VERTEX_INDEX % 6);
	vec2 position = mix(corners.xy, corners.zw, corner);
	if (kind == SHAPE_LINE) { // a quad along the line, with room for its round caps and a pixel of antialiasing
		vec2 along = normalize(corners.zw - corners.xy + vec2(1e-3, 0)) * (parameters.x / 2 + 1);
		position = mix(corners.xy - along, corners.zw + along, corner.x) + vec2(-along.y, along.x) * (2 * corner.y - 1);
	}
	gl_Position = vec4(2 * position / vec2(args.width, args.height) - 1, 0.5, 1);
}
