/* printable.h: variants of wl_printable. The caller frees each result. */
#pragma once

#include "render/render.h"

/* Lets through the control characters in `kept`, such as "\n". */
char *wl_printable_keeping(const char *text, const char *kept);

/* Expands tabs, and drops the spaces and line ending that follow the code. */
char *wl_printable_code(const char *text);
