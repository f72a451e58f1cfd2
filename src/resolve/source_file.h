/* source_file.h: finds a source file on this machine, and reads it as lines. */
#pragma once

#include "resolve/image.h"

typedef struct {
    char *text;
    GPtrArray *lines; /* into `text`, without their ends */
    bool is_newer_than_binary;
} wl_source_file;

/* `path` is as the debug information of `image` gives it. NULL if there is no such text file. */
wl_source_file *wl_source_file_find(const char *path, const wl_image *image,
                                    const wl_resolve_options *options);
void wl_source_file_free(wl_source_file *file);

/* The last line of the function that starts at `declared_line` and holds `line`, judged by its
 * braces; 0 if there is none within `most_lines`. */
uint32_t wl_source_file_function_end(const wl_source_file *file, uint32_t declared_line,
                                     uint32_t line, uint32_t most_lines);
