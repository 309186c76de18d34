// Pictures as FITS files, which carry their units, their axes and the whole scene.
#pragma once

#include "formats.h"

std::string encode_fits(const Picture &picture, const Scene &scene);
