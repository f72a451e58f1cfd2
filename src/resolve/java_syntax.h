/* java_syntax.h: reads just enough of Java source to tell its package and where its methods are. */
#pragma once

#include "resolve/source_file.h"

/* The package as a folder, "com/example/", or "" if it has none. This also suits Kotlin, Groovy and
 * Scala. The caller frees it. */
char *wl_java_package_folder(const wl_source_file *file);

/* A wl_line_span for each method, constructor, initialiser, field and head of a class, from its
 * annotations to its end. A lambda is part of the member that holds it. The caller frees it. */
GArray *wl_java_members(const wl_source_file *file);

/* The innermost member that holds `line`, and if possible `first_line` of the same method too; all
 * 0 if there is none. */
wl_line_span wl_java_member_at(const GArray *members, uint32_t first_line, uint32_t line);
