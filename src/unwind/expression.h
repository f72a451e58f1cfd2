/* expression.h: evaluates the DWARF expressions of call-frame rules. */
#pragma once

#include <elfutils/libdw.h>

#include "unwind/state.h"

typedef struct {
    const wl_registers *registers;
    const wl_stack_copy *stack;
    uint64_t cfa; /* the canonical frame address, once it is known */
} wl_expression_input;

typedef struct {
    uint64_t number;
    bool is_value; /* the number is the register's value, not the address where it is saved */
} wl_expression_result;

/* The expression that recovers one register. It may point into itself, so do not copy it. */
typedef struct {
    Dwarf_Op storage[3];
    Dwarf_Op *ops; /* with a count of 0: NULL for "same value", else "undefined" */
    size_t count;
} wl_register_rule;

static inline bool wl_register_rule_get(Dwarf_Frame *frame, int number, wl_register_rule *rule)
{
    return dwarf_frame_register(frame, number, rule->storage, &rule->ops, &rule->count) == 0;
}

/* Gives WL_WALK_CONTINUES on success. */
wl_walk_status wl_expression_evaluate(const Dwarf_Op *ops, size_t count,
                                      const wl_expression_input *input,
                                      wl_expression_result *result);
