/* methods.h: the names and lines of a JVM's methods. */
#pragma once

#include "hotspot/jvm.h"

typedef struct {
    char *name;             /* "package.Class.method" */
    const char *class_name; /* "package.Class" */
    const char *file;       /* "package/Class.java", or "" */
    uint32_t first_line;    /* 0 if it has no lines */
    uint64_t bytecodes;     /* their address */
    uint32_t bytecode_count;
    uint64_t position; /* of its first bytecode; it has one more than it has bytecodes */
    uint32_t number;   /* for the caller's use; 0 at first */
    /* Private. */
    GArray *lines;
    uint64_t checked_ns;
} wl_java_method;

typedef struct wl_java_methods wl_java_methods;

wl_java_methods *wl_java_methods_new(wl_jvm *jvm);
void wl_java_methods_free(wl_java_methods *methods);

/* The method whose Method is at an address, or NULL if none is. It lasts until the next round. */
wl_java_method *wl_java_method_at(wl_java_methods *methods, uint64_t address);

/* Whether a word that may be garbage points to a Method. It remembers nothing, since the method may
 * be one that was unloaded. */
bool wl_java_may_be_method(const wl_java_methods *methods, uint64_t address);

/* 0 if the class was compiled without lines. */
uint32_t wl_java_method_line(const wl_java_method *method, uint32_t bytecode_index);
