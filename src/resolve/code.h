/* code.h: stores one function's machine code, with its lines and the names of what it calls. */
#pragma once

#include "resolve/catalog.h"
#include "resolve/image.h"

/* The image's binary must be open. */
void wl_write_code(const wl_image *image, wl_code_range range, wl_catalog *catalog, wl_sink out);
