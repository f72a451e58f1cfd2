/* debuginfod.h: fetches a debug file from the servers named in DEBUGINFOD_URLS. */
#pragma once

#include "symbols/context.h"

/* Blocks until the file is in the client's cache. Returns its path, which the caller frees, or
 * NULL after noting a problem. */
char *wl_debuginfod_fetch(wl_binary_context *context, const char *build_id);
