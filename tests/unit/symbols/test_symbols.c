/* test_symbols.c: names and bounds that need no DWARF. */
#include "support.h"

#include "symbols/demangle.h"
#include "symbols/plt_stub.h"

static void stripped_code_has_bounds_but_no_name(G_GNUC_UNUSED void **state)
{
    shell("gcc -O2 spin.c -o spin; strip spin -o bare");
    g_autoptr(wl_binary) full = open_binary("spin", NULL);
    g_autoptr(wl_binary) bare = open_binary("bare", NULL);
    g_autoptr(GArray) chain = g_array_new(FALSE, FALSE, sizeof(wl_source_location));
    uint64_t burn = address_in("spin", "burn");

    wl_code_range named = wl_binary_locate(full, offset_of(full, burn + 1), chain);
    assert_int_equal(named.address, burn);
    assert_int_equal(named.offset, offset_of(full, burn));
    assert_string_equal(wl_binary_symbol_at(full, burn), "burn");
    assert_null(wl_binary_symbol_at(full, burn + 1));

    wl_code_range unnamed = wl_binary_locate(bare, named.offset + 1, chain);
    assert_memory_equal(&unnamed, &named, sizeof named);
    assert_null(level_at(bare, burn).function);

    assert_int_equal(wl_binary_locate(full, UINT64_MAX, chain).size, 0);
    assert_int_equal(chain->len, 1);
}

static void a_symbol_names_only_its_own_bytes(G_GNUC_UNUSED void **state)
{
    write_file("code.s", ".text\n"
                         "sized: .fill 4\n"
                         "label: .fill 4\n"
                         ".size sized, 8\n"
                         ".fill 8\n"
                         "framed: .cfi_startproc; .fill 8; .cfi_endproc\n"
                         ".fill 8\n"
                         "unframed: .fill 8\n"
                         ".cfi_startproc; .fill 8; .cfi_endproc\n");
    shell("gcc -shared -nostdlib code.s -o code.so");
    g_autoptr(wl_binary) binary = open_binary("code.so", NULL);
    uint64_t start = address_in("code.so", "sized");
    const char *const expected[] = {"sized", NULL, "framed", NULL, "unframed", NULL};
    for (size_t i = 0; i < 8 * G_N_ELEMENTS(expected); i++)
        assert_int_equal(g_strcmp0(level_at(binary, start + i).function, expected[i / 8]), 0);
}

static void the_public_alias_wins(G_GNUC_UNUSED void **state)
{
    write_file("lib.c", "int __lib_take(int n) { return n * 3; }\n"
                        "int take(int) __attribute__((weak, alias(\"__lib_take\")));\n"
                        "static int __GI_take(int) __attribute__((used, alias(\"__lib_take\")));\n"
                        "__asm__(\".symver __lib_take, old@V1\");\n"
                        "int twice(int n) { return __lib_take(n) ^ 77; }\n");
    write_file("versions", "V1 { global: *; };");
    shell("gcc -O2 -g -shared -fPIC -fno-semantic-interposition -Wl,--version-script=versions "
          "lib.c -o lib.so; strip lib.so -o bare.so");
    check_binary("lib.so", NULL, "take lib.c:1", "");
    check_binary("lib.so", NULL, "take lib.c:1 < twice lib.c:5", "");
    check_binary("bare.so", NULL, "take", "");
}

static void stubs_are_named_after_their_targets(G_GNUC_UNUSED void **state)
{
    write_file("calls.c", "int puts(const char *), getpid(void);\n"
                          "static int one(void) { return 1; }\n"
                          "static void *pick(void) { return one; }\n"
                          "int best(void) __attribute__((ifunc(\"pick\")));\n"
                          "int main(void) { return puts(\"\") + getpid() + best(); }\n");
    const char *const flags[] = {
        "",
        "-fuse-ld=lld",
        "-Wl,-z,now",
#ifdef __x86_64__
        "-Wl,-z,ibtplt",
#endif
    };
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        shell("gcc %s calls.c -o calls", flags[i]);
        g_autoptr(wl_binary) binary = open_binary("calls", NULL);
        g_autofree char *chains = list_chains(binary);
        assert_chain(chains, "puts@plt");
        assert_chain(chains, "getpid@plt");
        assert_chain(chains, "best@plt");
        assert_chain(chains, "__cxa_finalize@plt");
    }
}

static void aarch64_stubs_are_decoded_on_any_host(G_GNUC_UNUSED void **state)
{
    /* adrp x16, +0x20000; ldr x17, [x16, #8]; add x16, x16, #8; br x17 */
    const uint32_t code[] = {0x90000110, 0xf9400611, 0x91002210, 0xd61f0220};
    wl_plt_stub stub = wl_plt_stub_decode(EM_AARCH64, wl_cursor_over(code, sizeof code), 0x1610);
    assert_int_equal(stub.slot, 0x21008);
    assert_int_equal(stub.size, 16);
}

static void mini_debug_info_names_static_functions(G_GNUC_UNUSED void **state)
{
    shell("gcc -O2 -g spin.c -o spin; objcopy --only-keep-debug spin mini; strip -g mini;"
          "xz -0 mini; head -c 100 mini.xz > cut.xz; strip spin;"
          "objcopy --add-section .gnu_debugdata=cut.xz spin cut;"
          "objcopy --add-section .gnu_debugdata=mini.xz spin");
    check_binary("spin", NULL, "burn", "");
    check_binary("cut", NULL, "?", "debug-info-damaged");
}

static void an_overwritten_file_gives_no_names(G_GNUC_UNUSED void **state)
{
    shell("gcc -O2 -g spin.c -o spin");
    uint64_t burn = address_in("spin", "burn");
    g_autoptr(wl_binary) binary = open_binary("spin", NULL);
    const char *name = wl_binary_symbol_at(binary, burn);
    shell(": > spin");
    assert_null(level_at(binary, burn).function);
    assert_string_equal(name, "burn");
    assert_problems(binary, "file-changed");
}

static void names_are_spelt_as_in_the_source(G_GNUC_UNUSED void **state)
{
    const char *const cases[][2] = {
        {"memcpy@@GLIBC_2.14", "memcpy"},
        {"step.constprop.0.isra.0.cold", "step"},
        {"step.part.0.lto_priv.12", "step"},
        {"step.llvm.1234567890", "step"},
        {"main._omp_fn.0", "main._omp_fn.0"},
        {"example.com/m@v1.Run", "example.com/m@v1.Run"},
        {".cold", ".cold"},
        {"_ZNK2ns3Box4sizeEi.cold", "ns::Box::size(int) const"},
        {"_ZN4core3fmt5write17h0123456789abcdefE.llvm.7", "core::fmt::write"},
        {"_RNvNtCs1234_7mycrate3foo3bar", "mycrate::foo::bar"},
        {"_Znonsense", "_Znonsense"},
        {"i", "i"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = wl_demangle(cases[i][0]);
        assert_string_equal(name, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(stripped_code_has_bounds_but_no_name),
        scratch_test(a_symbol_names_only_its_own_bytes),
        scratch_test(the_public_alias_wins),
        scratch_test(stubs_are_named_after_their_targets),
        cmocka_unit_test(aarch64_stubs_are_decoded_on_any_host),
        scratch_test(mini_debug_info_names_static_functions),
        scratch_test(an_overwritten_file_gives_no_names),
        cmocka_unit_test(names_are_spelt_as_in_the_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
