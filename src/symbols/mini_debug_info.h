/* mini_debug_info.h: the xz-packed symbols that Fedora and its kin leave in .gnu_debugdata. */
#pragma once

#include "symbols/context.h"

/* The ELF file inside that section, which the caller owns, or NULL. */
wl_elf_file *wl_mini_debug_info_open(wl_binary_context *context);
