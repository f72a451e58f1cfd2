/* frame_bounds.h: the bounds of functions from .eh_frame, which stripping leaves in place. */
#pragma once

#include "platform/elf_file.h"

/* The addresses that each call-frame entry covers, as sorted wl_range. The caller owns them. */
GArray *wl_frame_bounds_read(const wl_elf_file *file);
