/* test_disassembler.c: machine code of each architecture, whatever the host is. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <elf.h>

#include "analysis/disassembler.h"

#define CODE(text)                                                                                 \
    {                                                                                              \
        (const uint8_t *)(text), sizeof(text) - 1                                                  \
    }

enum {
    ADDRESS = 0x1000
};

static void instructions_have_text_size_and_target(G_GNUC_UNUSED void **state)
{
    static const struct {
        uint16_t machine;
        wl_bytes code;
        wl_instruction expected;
    } cases[] = {
        {EM_AARCH64, CODE("\xc0\x03\x5f\xd6\x1f\x20\x03\xd5"), {4, 0, "ret"}},
        {EM_AARCH64, CODE("\x20\x00\x02\x8b"), {4, 0, "add x0, x1, x2"}},
        {EM_AARCH64, CODE("\x04\x00\x00\x94"), {4, 0x1010, "bl #0x1010"}},
        {EM_AARCH64, CODE("\xff\xff\xff\x17"), {4, 0xffc, "b #0xffc"}},
        {EM_AARCH64, CODE("\x00\x00\x3f\xd6"), {4, 0, "blr x0"}},
        {EM_AARCH64, CODE("\xff\xff\xff\xff"), {4, 0, "(bad)"}},
        {EM_AARCH64, CODE("\xc0\x03"), {2, 0, "(bad)"}},
        {EM_X86_64, CODE("\xe8\xf0\xff\xff\xff"), {5, 0xff5, "call 0xff5"}},
        {EM_X86_64, CODE("\xe8\xf0"), {1, 0, "(bad)"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(wl_disassembler) disassembler = wl_disassembler_new(cases[i].machine, NULL);
        assert_non_null(disassembler);
        wl_instruction got = wl_disassemble(disassembler, cases[i].code, ADDRESS);
        assert_string_equal(got.text, cases[i].expected.text);
        assert_int_equal(got.size_bytes, cases[i].expected.size_bytes);
        assert_int_equal(got.target, cases[i].expected.target);
    }
}

static void other_machines_are_refused(G_GNUC_UNUSED void **state)
{
    g_autoptr(GError) error = NULL;
    assert_null(wl_disassembler_new(EM_RISCV, &error));
    assert_non_null(strstr(error->message, "source view"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instructions_have_text_size_and_target),
        cmocka_unit_test(other_machines_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
