/* short_name.h: a demangled function name, as a person would say it. */
#pragma once

/* Drops the return type, parameters and template arguments: "void f<int>(int)" gives "f<>".
 * A name whose brackets do not balance comes back whole. The caller frees the result. */
char *wl_short_name(const char *name);

/* Likewise, but keeps what tells overloads apart: "void f<int>(int)" gives "f<>(int)". */
char *wl_short_signature(const char *name);
