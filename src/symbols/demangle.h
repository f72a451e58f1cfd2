/* demangle.h: turns a linker's name for a function into the one that its author knows. */
#pragma once

/* Drops a symbol version and the suffixes of compiler clones, then demangles C++ (with parameters)
 * or Rust (without hashes). Other names pass through. The caller frees the result. */
char *wl_demangle(const char *symbol);
