// Binding slots and push constants of the overlay, for C++ and GLSL.
#pragma once

const int SHAPES_BUFFER = BUFFERS;

struct OverlayArgs {
	int width, height;
};
