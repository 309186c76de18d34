// What any shader can be given, for C++ and GLSL: one uniform block, and these numbers of everything else.
#pragma once

const int BUFFER_SLOTS = 4, TEXTURE_SLOTS = 9, IMAGE_SLOTS = 2;
const int GROUP_WIDTH = 8, GROUP_HEIGHT = 16; // of a shader with one thread a pixel

// Vulkan numbers all its bindings in one sequence; OpenGL starts again for each kind.
const int FIRST_BUFFER_BINDING = 1;
const int FIRST_TEXTURE_BINDING = FIRST_BUFFER_BINDING + BUFFER_SLOTS;
const int FIRST_IMAGE_BINDING = FIRST_TEXTURE_BINDING + TEXTURE_SLOTS;
