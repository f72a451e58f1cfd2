/* java_classes.h: finds the jar or folder that a JVM took a class from. */
#pragma once

#include "resolve/archive.h"

/* Archives by path, each listed once for as long as it stays the same. */
typedef GHashTable wl_archives;
wl_archives *wl_archives_new(void);
const wl_archive *wl_archives_get(wl_archives *archives, const char *path);

typedef struct wl_java_classes wl_java_classes;

/* Borrows `archives`. */
wl_java_classes *wl_java_classes_new(wl_archives *archives);
void wl_java_classes_free(wl_java_classes *classes);

/* Adds a jar or a folder of classes, to be searched after the earlier ones; or a project's build
 * file, whose classes are searched last. */
void wl_java_classes_add(wl_java_classes *classes, const char *path);

typedef struct {
    const char *path; /* NULL if the class is nowhere; it lasts as long as `classes` */
    uint64_t built_ns;
    bool has_versions; /* the jar has other forms of the class, for other JDKs */
} wl_class_origin;

/* `class_name` is as in "com.example.App$1". */
wl_class_origin wl_java_classes_find(wl_java_classes *classes, const char *class_name);
