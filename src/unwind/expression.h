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

/* Gives WL_WALK_CONTINUES on success. */
wl_walk_status wl_expression_evaluate(const Dwarf_Op *ops, size_t count,
                                      const wl_expression_input *input,
                                      wl_expression_result *result);
