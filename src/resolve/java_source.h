/* java_source.h: finds the source file of a class that a JVM ran. */
#pragma once

#include "resolve/source_file.h"

typedef struct wl_java_source wl_java_source;

/* Borrows `options`. */
wl_java_source *wl_java_source_new(const wl_resolve_options *options);
void wl_java_source_free(wl_java_source *source);

/* `class_name` and `path` are as in wl_method_record, and `image`, a JVM's module, must stay. NULL
 * if there is no such file, which is remembered until the image has more search paths. */
wl_source_file *wl_java_source_find(wl_java_source *source, const wl_image *image,
                                    const char *class_name, const char *path);
