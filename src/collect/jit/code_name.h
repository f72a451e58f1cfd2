/* code_name.h: what the name in a perf map or a jitdump tells about a piece of code. */
#pragma once

#include <glib.h>

#include "capture/record.h"

typedef enum {
    WL_WRITER_OTHER,
    WL_WRITER_V8,     /* "JS:*parse /app/main.js:12:15" */
    WL_WRITER_PYTHON, /* "py::Parser.parse:/app/main.py" */
} wl_code_writer;

typedef struct {
    wl_code_writer writer;
    wl_jit_kind kind;
    char *function;
    char *file;          /* "" if unknown */
    uint32_t line;       /* where the function begins; 0 if unknown */
    char *script;        /* the file as V8 calls it; NULL for other writers */
    bool is_unoptimised; /* V8 then gives lines by bytecode, even in a jitdump */
} wl_code_name;

/* A name in no known form is the function's, as written. Invalid UTF-8 is replaced. */
wl_code_name wl_code_name_parse(const char *text);
/* The same name that V8 would list compiled code under. `function` may be "". */
wl_code_name wl_code_name_of_javascript(const char *function, const char *script, uint32_t line);
void wl_code_name_clear(wl_code_name *name);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wl_code_name, wl_code_name_clear)

/* The path for a "file://" address, which ES modules go by; any other text as it is. The caller
 * frees it. */
char *wl_code_file_path(const char *text);
