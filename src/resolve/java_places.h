/* java_places.h: a set of folders and archives that may hold Java source. */
#pragma once

#include "resolve/java_classes.h"
#include "resolve/source_file.h"

typedef struct wl_java_places wl_java_places;

/* Borrows `archives`. */
wl_java_places *wl_java_places_new(wl_archives *archives);
void wl_java_places_free(wl_java_places *places);

/* Adds a root of packages, a project, an archive, or a single source file. */
void wl_java_places_add(wl_java_places *places, const char *path);

/* Adds where the source of a jar or of a folder of classes usually is. */
void wl_java_places_add_near(wl_java_places *places, const char *classes);

/* The file at `path`, such as "com/example/App.java", which must declare that package; or NULL. One
 * from a folder is marked if it changed after `built_ns`, and one from an archive if that is 0. */
wl_source_file *wl_java_places_find(wl_java_places *places, const char *path, uint64_t built_ns);
