/* support.h: cmocka, and a way to render a report into memory. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "render/render.h"

/* What the format writes. Its aside goes to `aside_text` unless that is NULL. Free both. */
char *render(const wl_report *report, const char *format, wl_render_options options,
             char **aside_text);

/* Up to `most` of the pieces, joined at random. The list ends in NULL. */
char *random_text(GRand *random, const char *const *pieces, int most);
