/* image.h: a module of a capture, and the file on this machine that holds its names. */
#pragma once

#include "base/fd.h"
#include "resolve/resolver.h"

typedef struct {
    uint32_t number;
    wl_module_kind kind;
    char *path;
    char *build_id;
    uint64_t size_bytes;
    uint64_t modified_ns;
    GPtrArray *search_paths; /* of a JIT; see wl_search_path_record */
    wl_fd offered_fd;
    bool
        has_symbol_names; /* the capture has all but its lines, so it is no loss if it is missing */
    bool was_sought;
    bool is_usable;
    wl_binary *binary;
    guint problems_told;
} wl_image;

wl_image *wl_image_new(uint32_t number, const wl_module_record *module);
void wl_image_free(wl_image *image);

/* NULL, with one note, if there is no file of the recorded build. */
wl_binary *wl_image_binary(wl_image *image, const wl_resolve_options *options, wl_sink notes);

/* Gives up a file that was rewritten in place. Call it before each round of look-ups. */
void wl_image_check(wl_image *image, wl_sink notes);

/* Writes a note for each new problem that look-ups have met. */
void wl_image_tell_problems(wl_image *image, wl_sink notes);
