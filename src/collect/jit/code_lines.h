/* code_lines.h: the source line, and the inlined calls, at each place in one piece of code. */
#pragma once

#include "collect/jit/code_name.h"
#include "collect/jit/jit.h"
#include "collect/jit/listing.h"

enum {
    WL_CODE_MOST_CHAIN_ITEMS = 64 * WL_JIT_NAMES_STRIDE
};

typedef struct wl_code_lines wl_code_lines;

typedef struct {
    uint32_t function; /* 0 is the code's own */
    uint32_t line;
} wl_code_point;

/* Until lines are added, all of the code is on the function's first. Borrows `name`. */
wl_code_lines *wl_code_lines_new(wl_jit *jit, const wl_code_name *name, uint64_t size);
void wl_code_lines_free(wl_code_lines *lines);
bool wl_code_lines_are_known(const wl_code_lines *lines);

/* Returns the number of the function. */
uint32_t wl_code_lines_add_inlined(wl_code_lines *lines, const wl_code_name *name,
                                   wl_code_point call);

/* The point holds from that many bytes into the code up to the next that is added. */
void wl_code_lines_add(wl_code_lines *lines, uint64_t distance, wl_code_point point);
void wl_code_lines_add_from_jitdump(wl_code_lines *lines, const wl_listed_code *code);

/* As in wl_jit_names_record; the result is in `room`. */
wl_list wl_code_lines_chain(wl_code_lines *lines, uint64_t distance,
                            uint32_t room[WL_CODE_MOST_CHAIN_ITEMS]);

/* The uint32_t of wl_code_record's `lines`. */
GArray *wl_code_lines_list(wl_code_lines *lines);
