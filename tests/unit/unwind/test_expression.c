/* test_expression.c: the DWARF expressions of call-frame rules. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <dwarf.h>
#include <glib.h>

#include "unwind/expression.h"

enum {
    SP = 7,
    PC = 16,
    STACK_START = 0x1000,
    CFA = 0x2000,
};

#define OP(name)                                                                                   \
    {                                                                                              \
        .atom = DW_OP_##name                                                                       \
    }
#define OP1(name, operand)                                                                         \
    {                                                                                              \
        .atom = DW_OP_##name, .number = (Dwarf_Word)(operand)                                      \
    }
#define EVALUATE(pc, ...)                                                                          \
    evaluate(pc, (Dwarf_Op[]){__VA_ARGS__}, sizeof(Dwarf_Op[]){__VA_ARGS__} / sizeof(Dwarf_Op))

typedef struct {
    wl_walk_status status;
    wl_expression_result result;
} outcome;

static outcome evaluate(uint64_t pc, const Dwarf_Op *ops, size_t count)
{
    static const uint64_t words[] = {11, 22};
    wl_stack_copy stack = {STACK_START, {(const uint8_t *)words, sizeof words}};
    wl_registers registers = {0};
    wl_register_set(&registers, SP, STACK_START);
    wl_register_set(&registers, PC, pc);
    outcome got = {0};
    got.status = wl_expression_evaluate(ops, count, &(wl_expression_input){&registers, &stack, CFA},
                                        &got.result);
    return got;
}

static void assert_gives(outcome got, uint64_t number, bool is_value)
{
    assert_int_equal(got.status, WL_WALK_CONTINUES);
    assert_int_equal(got.result.number, number);
    assert_int_equal(got.result.is_value, is_value);
}

/* GNU ld's rule: from its 11th byte on, a stub has pushed a word. */
static void a_plt_stub_has_two_frame_sizes(G_GNUC_UNUSED void **state)
{
    for (uint64_t byte = 0; byte < 16; byte++)
        assert_gives(EVALUATE(0x4020 + byte, OP1(breg7, 8), OP1(breg16, 0), OP(lit15), OP(and),
                              OP(lit11), OP(ge), OP(lit3), OP(shl), OP(plus)),
                     STACK_START + (byte < 11 ? 8 : 16), false);
}

static void addresses_differ_from_values(G_GNUC_UNUSED void **state)
{
    assert_gives(EVALUATE(0, OP1(breg7, 8), OP(deref)), 22, false);
    assert_gives(EVALUATE(0, OP(call_frame_cfa), OP1(plus_uconst, -8)), CFA - 8, false);
    assert_gives(EVALUATE(0, OP(call_frame_cfa), OP(stack_value)), CFA, true);
    assert_gives(EVALUATE(0, OP1(regx, SP)), STACK_START, true);
}

static void operands_keep_their_order_and_sign(G_GNUC_UNUSED void **state)
{
    assert_gives(EVALUATE(0, OP(lit9), OP(lit2), OP(minus)), 7, false);
    assert_gives(EVALUATE(0, OP1(consts, -1), OP(lit0), OP(lt)), 1, false);
    assert_gives(EVALUATE(0, OP(lit1), OP1(constu, 64), OP(shl)), 0, false);
}

static void each_failure_has_its_reason(G_GNUC_UNUSED void **state)
{
    assert_int_equal(EVALUATE(0, OP1(breg7, 9), OP(deref)).status, WL_WALK_PAST_COPY);
    assert_int_equal(EVALUATE(0, OP1(breg7, -8), OP(deref)).status, WL_WALK_PAST_COPY);
    assert_int_equal(EVALUATE(0, OP1(breg3, 0)).status, WL_WALK_BAD_FRAME);
    assert_int_equal(EVALUATE(0, OP1(regx, 1000)).status, WL_WALK_BAD_FRAME);
    assert_int_equal(EVALUATE(0, OP(lit1), OP(plus)).status, WL_WALK_BAD_FRAME);
    assert_int_equal(EVALUATE(0, OP(lit1), OP(lit1), OP1(skip, -3)).status, WL_WALK_NO_RULES);
    Dwarf_Op endless[100];
    for (size_t i = 0; i < G_N_ELEMENTS(endless); i++)
        endless[i] = (Dwarf_Op)OP(lit1);
    assert_int_equal(evaluate(0, endless, G_N_ELEMENTS(endless)).status, WL_WALK_BAD_FRAME);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plt_stub_has_two_frame_sizes),
        cmocka_unit_test(addresses_differ_from_values),
        cmocka_unit_test(operands_keep_their_order_and_sign),
        cmocka_unit_test(each_failure_has_its_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
