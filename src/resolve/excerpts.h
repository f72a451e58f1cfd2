/* excerpts.h: stores the source of the functions that samples passed through. */
#pragma once

#include "resolve/catalog.h"
#include "resolve/image.h"

typedef struct wl_excerpts wl_excerpts;

/* Borrows all of these. */
wl_excerpts *wl_excerpts_new(const wl_resolve_options *options, const wl_catalog *catalog,
                             wl_sink out);
void wl_excerpts_free(wl_excerpts *excerpts);

/* Takes a source record that is already in the capture. */
void wl_excerpts_learn(wl_excerpts *excerpts, const wl_source_record *source);

/* Asks for the source around each level of an inline chain in `image`, which must stay. */
void wl_excerpts_want(wl_excerpts *excerpts, const wl_image *image, wl_list chain);

/* The same for one line of a function that starts at `declared_line`, which may be 0. */
void wl_excerpts_want_line(wl_excerpts *excerpts, const wl_image *image, uint32_t file,
                           uint32_t declared_line, uint32_t line);

/* The same in a JVM's module. `class_name` must stay. A file that is missing is looked for again
 * when the image has more search paths. */
void wl_excerpts_want_java(wl_excerpts *excerpts, const wl_image *image, const char *class_name,
                           uint32_t file, uint32_t first_line, uint32_t line);

void wl_excerpts_write(wl_excerpts *excerpts);
