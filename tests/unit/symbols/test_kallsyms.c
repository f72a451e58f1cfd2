/* test_kallsyms.c: naming kernel addresses. */
#include "support.h"

#include "base/error.h"
#include "symbols/kallsyms.h"

static void functions_end_where_anything_else_begins(G_GNUC_UNUSED void **state)
{
    write_file("kallsyms", "0000000000001000 A per_cpu_offset\n"
                           "ffffffff81000000 T _stext\n"
                           "ffffffff81000000 t __first\n"
                           "ffffffff81000100 t __pfx___do_sys_getpid\n"
                           "ffffffff81000110 t __do_sys_getpid\n"
                           "ffffffff81000110 T __x64_sys_getpid\n"
                           "ffffffff81000200 T __memcpy\n"
                           "ffffffff81000200 T memcpy\n"
                           "ffffffff81000300 t step.isra.0.cold\n"
                           "ffffffff81000400 T _etext\n"
                           "ffffffff81000500 D jiffies\n"
                           "not a symbol\n"
                           "ffffffffc0020000 t other_work\t[other]\n"
                           "ffffffffc0000000 t disk_read\t[disk]\n"
                           "ffffffffc0002000 t disk_write\t[disk]\n"
                           "ffffffffc00");
    const struct {
        uint64_t address;
        const char *name;
    } cases[] = {
        {0x1000, NULL},
        {0xffffffff80ffffff, NULL},
        {0xffffffff810000ff, "__first"},
        {0xffffffff81000100, NULL},
        {0xffffffff81000110, "__x64_sys_getpid"},
        {0xffffffff81000280, "memcpy"},
        {0xffffffff81000300, "step"},
        {0xffffffff81000400, NULL},
        {0xffffffff81000500, NULL},
        {0xffffffffc0001fff, "disk_read"},
        {0xffffffffc0002010, "disk_write"},
        {0xffffffffc0010000, NULL},
        {0xffffffffc0020010, "other_work"},
        {0xffffffffc0030000, NULL},
    };
    g_autoptr(wl_kallsyms) symbols = wl_kallsyms_read("kallsyms", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *name = wl_kallsyms_find(symbols, cases[i].address);
        assert_string_equal(name ? name : "none", cases[i].name ? cases[i].name : "none");
    }
}

static void hidden_addresses_fail_with_the_remedy(G_GNUC_UNUSED void **state)
{
    write_file("kallsyms", "0000000000000000 T _stext\n0000000000000000 t schedule\n");
    g_autoptr(GError) error = NULL;
    assert_null(wl_kallsyms_read("kallsyms", &error));
    assert_true(g_error_matches(error, WL_ERROR, WL_ERROR_PERMISSION));
    assert_non_null(strstr(error->message, "kptr_restrict"));
}

static void a_missing_file_is_named(G_GNUC_UNUSED void **state)
{
    g_autoptr(GError) error = NULL;
    assert_null(wl_kallsyms_read("absent", &error));
    assert_non_null(strstr(error->message, "absent: No such file"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(functions_end_where_anything_else_begins),
        scratch_test(hidden_addresses_fail_with_the_remedy),
        scratch_test(a_missing_file_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
