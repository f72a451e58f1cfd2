/* render.h: a report as text, CSV or JSON. Users' text stays text in each of them. */
#pragma once

#include <stdio.h>

#include "analysis/table.h"

/* Where text output goes. */
typedef struct {
    unsigned width;  /* columns; 0 when it is not a terminal, and nothing is cut to fit */
    unsigned height; /* lines; 0 when it is not a terminal */
    bool has_colour;
    bool has_unicode; /* else bars and trees are drawn in ASCII */
} wl_terminal;

/* Honours NO_COLOR, TERM=dumb, COLUMNS and the locale's character set. */
wl_terminal wl_terminal_of(FILE *stream);

#define WL_NO_LIMIT 0

typedef struct {
    wl_terminal terminal;
    size_t limit; /* the most rows of a table; a tree or a listing keeps its heaviest */
} wl_render_options;

typedef struct {
    const char *name;
    /* A format with no place for notes writes them to `aside`. Callers check the streams. */
    void (*write)(const wl_report *report, const wl_render_options *options, FILE *out,
                  FILE *aside);
} wl_format;

/* "text", "csv" or "json". Any other name is a usage error. */
const wl_format *wl_find_format(const char *name, GError **error);

/* Text that a terminal cannot take for commands, in valid UTF-8. The caller frees it. */
char *wl_printable(const char *text);
