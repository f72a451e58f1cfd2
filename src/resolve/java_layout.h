/* java_layout.h: where Java's build tools keep source, as seen from the classes that they built.
 *
 * Each function adds paths that exist to an array that owns its strings. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The pom.xml or Gradle script in a folder, or NULL. The caller frees it. */
char *wl_java_build_file(const char *folder);
bool wl_java_is_build_file(const char *path);

/* The folder of the project that built a jar or a folder of classes, going by the path alone. The
 * caller frees it. */
char *wl_java_project_of(const char *classes);

/* The folders that the source of `classes` may start in, the likeliest first. */
void wl_java_add_roots_near(GPtrArray *roots, const char *classes);
void wl_java_add_source_jars(GPtrArray *archives, const char *jar);

/* The outermost project that `project` is a module of, or else itself; NULL if neither has a build
 * file. The caller frees it. */
char *wl_java_top_project(const char *project);

/* These two take in the project's modules. */
void wl_java_add_source_roots(GPtrArray *roots, const char *project);
void wl_java_add_class_folders(GPtrArray *folders, const char *project);
