/* listed_rules.h: how to step out of listed code, which comes with no call-frame rules. */
#pragma once

#include "collect/jit/code_name.h"
#include "unwind/rule.h"

/* Where a piece of code is in a process. */
typedef struct {
    int memory; /* may be -1 */
    uint64_t start;
    uint64_t size;
} wl_code_place;

/* WL_RULE_NONE leaves it to the unwinder's guesses, which follow frame pointers. */
wl_rule wl_listed_rule(wl_code_writer writer, wl_code_place code, uint64_t distance);
