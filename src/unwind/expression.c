/* expression.c: evaluates the DWARF expressions of call-frame rules (DWARF 5, section 2.5).
 * Real rules use no branches, so those end the walk like any other unknown operation. */
#include "unwind/expression.h"

#include <dwarf.h>

enum {
    MAX_DEPTH = 16
};

typedef struct {
    uint64_t values[MAX_DEPTH];
    size_t depth;
    wl_walk_status status;
} machine;

static void fail(machine *vm, wl_walk_status status)
{
    if (vm->status == WL_WALK_CONTINUES)
        vm->status = status;
}

static void push(machine *vm, uint64_t value)
{
    if (vm->depth == MAX_DEPTH)
        fail(vm, WL_WALK_BAD_FRAME);
    else
        vm->values[vm->depth++] = value;
}

static uint64_t pop(machine *vm)
{
    if (vm->depth > 0)
        return vm->values[--vm->depth];
    fail(vm, WL_WALK_BAD_FRAME);
    return 0;
}

static void push_register(machine *vm, const wl_registers *registers, uint64_t number,
                          uint64_t addend)
{
    uint64_t value = 0;
    if (!wl_register_get(registers, number, &value))
        fail(vm, WL_WALK_BAD_FRAME);
    push(vm, value + addend);
}

static void run_binary(machine *vm, uint8_t atom)
{
    uint64_t right = pop(vm);
    uint64_t left = pop(vm);
    switch (atom) {
    case DW_OP_plus:
        return push(vm, left + right);
    case DW_OP_minus:
        return push(vm, left - right);
    case DW_OP_mul:
        return push(vm, left * right);
    case DW_OP_and:
        return push(vm, left & right);
    case DW_OP_or:
        return push(vm, left | right);
    case DW_OP_shl:
        return push(vm, right < 64 ? left << right : 0);
    case DW_OP_shr:
        return push(vm, right < 64 ? left >> right : 0);
    case DW_OP_ge:
        return push(vm, (int64_t)left >= (int64_t)right);
    case DW_OP_lt:
        return push(vm, (int64_t)left < (int64_t)right);
    default:
        return fail(vm, WL_WALK_NO_RULES);
    }
}

static void run(machine *vm, const Dwarf_Op *op, const wl_expression_input *input)
{
    uint64_t value = 0;
    switch (op->atom) {
    case DW_OP_lit0 ... DW_OP_lit31:
        return push(vm, op->atom - DW_OP_lit0);
    case DW_OP_const1u ... DW_OP_consts: /* libdw has extended the sign */
        return push(vm, op->number);
    case DW_OP_breg0 ... DW_OP_breg31:
        return push_register(vm, input->registers, op->atom - DW_OP_breg0, op->number);
    case DW_OP_bregx:
        return push_register(vm, input->registers, op->number, op->number2);
    case DW_OP_regx:
        return push_register(vm, input->registers, op->number, 0);
    case DW_OP_call_frame_cfa:
        return push(vm, input->cfa);
    case DW_OP_plus_uconst:
        return push(vm, pop(vm) + op->number);
    case DW_OP_drop:
        pop(vm);
        return;
    case DW_OP_deref:
        if (!wl_stack_read(input->stack, pop(vm), &value))
            fail(vm, WL_WALK_PAST_COPY);
        return push(vm, value);
    case DW_OP_stack_value:
    case DW_OP_nop:
        return;
    default:
        return run_binary(vm, op->atom);
    }
}

wl_walk_status wl_expression_evaluate(const Dwarf_Op *ops, size_t count,
                                      const wl_expression_input *input,
                                      wl_expression_result *result)
{
    machine vm = {.status = WL_WALK_CONTINUES};
    result->is_value = false;
    for (size_t i = 0; i < count && vm.status == WL_WALK_CONTINUES; i++) {
        run(&vm, &ops[i], input);
        result->is_value = ops[i].atom == DW_OP_stack_value || ops[i].atom == DW_OP_regx;
    }
    result->number = pop(&vm);
    return vm.status;
}
