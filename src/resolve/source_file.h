/* source_file.h: finds a source file on this machine, and reads it as lines. */
#pragma once

#include "resolve/image.h"

enum {
    WL_MOST_SOURCE_BYTES = 32 << 20
};

typedef struct {
    uint32_t first, last;
} wl_line_span;

static inline bool wl_line_span_holds(wl_line_span span, uint32_t line)
{
    return span.first <= line && line <= span.last;
}

typedef struct {
    char *text;
    GPtrArray *lines; /* into `text`, without their ends */
    bool is_newer_than_binary;
} wl_source_file;

/* `path` is as the debug information of `image` gives it. NULL if there is no such text file. */
wl_source_file *wl_source_file_find(const char *path, const wl_image *image,
                                    const wl_resolve_options *options);

/* Takes `text`, which has a NUL after its bytes. NULL if that is NULL or is not text. */
wl_source_file *wl_source_file_new(char *text, size_t size_bytes);

/* NULL if there is no such text file. */
wl_source_file *wl_source_file_read(const char *path, uint64_t built_ns);

void wl_source_file_free(wl_source_file *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_source_file, wl_source_file_free)

bool wl_source_file_equals(const wl_source_file *a, const wl_source_file *b);

/* Adds what each "OLD=NEW" of `maps` makes of `path`, to an array that owns its strings. */
void wl_add_mapped_paths(GPtrArray *places, const char *path, const char *const *maps);

/* The last line of the function that starts at `declared_line` and holds `line`, judged by its
 * braces; 0 if there is none within `most_lines`. */
uint32_t wl_source_file_function_end(const wl_source_file *file, uint32_t declared_line,
                                     uint32_t line, uint32_t most_lines);
