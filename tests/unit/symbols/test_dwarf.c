/* test_dwarf.c: inline chains, lines and qualified names, as several compilers record them. */
#include "support.h"

#include <elfutils/version.h>

static void every_compiler_gives_the_same_chain(G_GNUC_UNUSED void **state)
{
    const char *const compilers[] = {
        "gcc -gdwarf-4",
        "gcc -gdwarf-5",
        "gcc -gz=zlib",
        "gcc -flto",
        "gcc -no-pie",
        "gcc -gsplit-dwarf",
        "gcc -gsplit-dwarf -gdwarf-4",
        "clang -gdwarf-4",
        "clang -gdwarf-5",
        "clang -gsplit-dwarf",
        "clang -flto=thin -fuse-ld=lld -Qunused-arguments",
    };
    g_autofree char *source = g_canonicalize_filename("spin.c", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
        /* Neither we nor the binary are in the folder that holds the .dwo file. */
        shell("mkdir -p build; cd build; %s -O2 -g -c .././spin.c; %s -O2 -g spin.o -o ../spin",
              compilers[i], compilers[i]);
        check_binary("spin", NULL, SPIN_CHAIN, "");
        g_autoptr(wl_binary) binary = open_binary("spin", NULL);
        wl_source_location level = level_at(binary, address_in("spin", "main"));
        assert_string_equal(level.file, source);
        assert_string_equal(level.declared_file, source);
        assert_int_equal(level.declared_line, 15);
    }
}

static void a_relative_build_folder_stays_relative(G_GNUC_UNUSED void **state)
{
    shell("mkdir sub; cd sub; gcc -O2 -g -fdebug-prefix-map=$(dirname $PWD)=. ../spin.c -o ../up;"
          "cp ../spin.c .; gcc -O2 -g -fdebug-prefix-map=$(dirname $PWD)=. spin.c -o ../here");
    g_autoptr(wl_binary) up = open_binary("up", NULL);
    g_autoptr(wl_binary) here = open_binary("here", NULL);
    assert_string_equal(level_at(up, address_in("up", "main")).file, "spin.c");
    assert_string_equal(level_at(here, address_in("here", "main")).file, "sub/spin.c");
}

static void lines_of_a_range_agree_with_single_look_ups(G_GNUC_UNUSED void **state)
{
    shell("gcc -O2 -g spin.c -o spin");
    g_autoptr(wl_binary) binary = open_binary("spin", NULL);
    g_autoptr(GArray) chain = g_array_new(FALSE, FALSE, sizeof(wl_source_location));
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(wl_line_start));
    uint64_t burn = offset_of(binary, address_in("spin", "burn"));
    wl_code_range range = wl_binary_locate(binary, burn, chain);
    wl_binary_lines(binary, range, lines);
    assert_true(lines->len >= 3);
    const wl_line_start *starts = (wl_line_start *)lines->data;
    assert_int_equal(starts[0].offset, burn);
    guint current = 0;
    for (uint64_t at = 0; at < range.size; at++) {
        if (current + 1 < lines->len && starts[current + 1].offset == burn + at)
            current++;
        assert_int_equal(level_at(binary, range.address + at).line, starts[current].line);
    }
}

static void a_missing_dwo_leaves_outer_functions_and_lines(G_GNUC_UNUSED void **state)
{
    shell("gcc -O2 -g -gsplit-dwarf spin.c -o spin; rm *.dwo");
    check_binary("spin", NULL, "burn spin.c:4", "dwo-missing");
}

static void zstd_sections_are_reported(G_GNUC_UNUSED void **state)
{
    shell("gcc -O2 -g spin.c -o spin; objcopy --compress-debug-sections=zstd spin");
    if (_ELFUTILS_PREREQ(0, 189))
        skip(); /* a newer libelf may read them */
    check_binary("spin", NULL, "burn", "dwarf-zstd");
}

static void dropped_code_does_not_cover_live_code(G_GNUC_UNUSED void **state)
{
    /* Left at address 0, it is long enough to reach over all the code that is kept. */
    g_autoptr(GString) source = g_string_new(spin_source);
    g_string_append(source, "#line 1000\nvoid dropped(int n) {\n");
    for (int i = 0; i < 450; i++)
        g_string_append(source, "inner(n); sink = n;\n");
    g_string_append(source, "}\n");
    write_file("spin.c", source->str);
    const char *const compilers[] = {"gcc", "gcc -gdwarf-4", "clang -fuse-ld=lld"};
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
        shell("%s -O1 -g -ffunction-sections -Wl,--gc-sections spin.c -o spin", compilers[i]);
        g_autoptr(wl_binary) binary = open_binary("spin", NULL);
        g_autofree char *chains = list_chains(binary);
        assert_chain(chains, SPIN_CHAIN);
        assert_chain(chains, "main spin.c:15");
        assert_chain(chains, "_start");
        assert_nowhere(chains, "dropped");
        assert_nowhere(chains, "main spin.c:4");
        assert_false(g_regex_match_simple(":\\d{4}", chains, 0, 0));
    }
}

static const char shapes_source[] =
    "#define INLINE inline __attribute__((always_inline))\n"
    "volatile long sink;\n"
    "namespace geo { struct Box { INLINE void grow(int n) { sink = n; } }; typedef Box Crate; }\n"
    "namespace { struct Pen { INLINE void draw(const geo::Crate &) const { sink = 2; } }; }\n"
    "static INLINE void hide(const unsigned long n, const char *, void (*)(int)) { sink = n; }\n"
    "template <class T> static INLINE void both(T n) { sink = n * 7; }\n"
    "extern \"C\" INLINE void plain(int n) { sink = n + 9; }\n"
    "void (*volatile kept)(short) = both<short>;\n"
    "int main(int argc, char **) {\n"
    "    geo::Box box; box.grow(argc);\n"
    "    Pen().draw(box);\n"
    "    hide(argc, 0, 0);\n"
    "    both<short>(argc);\n"
    "    plain(argc);\n"
    "    [](int n) { sink = n - 5; }(argc);\n"
    "}\n";

static void inlined_cxx_has_whole_names(G_GNUC_UNUSED void **state)
{
    write_file("a.cc", shapes_source);
    const char *const compilers[] = {"g++", "g++ -flto", "g++ -gsplit-dwarf", "clang++"};
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
        shell("%s -O2 -g a.cc -o a", compilers[i]);
        g_autoptr(wl_binary) binary = open_binary("a", NULL);
        g_autofree char *chains = list_chains(binary);
        assert_chain(chains, "geo::Box::grow(int) a.cc:3 < main a.cc:10");
        assert_chain(chains, "(anonymous namespace)::Pen::draw(geo::Box const&) const a.cc:4 < "
                             "main a.cc:11");
        assert_chain(chains,
                     "hide(unsigned long, char const*, void (*)(int)) a.cc:5 < main a.cc:12");
        assert_chain(chains, "void both<short>(short) a.cc:6 < main a.cc:13");
        assert_chain(chains, "void both<short>(short) a.cc:6");
        assert_chain(chains, "plain a.cc:7 < main a.cc:14");
        assert_true(g_regex_match_simple("\nmain::.*::operator\\(\\)\\(int\\) const a.cc:15 < main",
                                         chains, 0, 0));
    }
}

static void rust_names_have_no_hash(G_GNUC_UNUSED void **state)
{
    skip_without("rustc");
    write_file("spin.rs", "#![no_std]\n"
                          "#[inline(always)] fn inner(n: u32) -> u32 { n.wrapping_mul(n) ^ 5 }\n"
                          "#[inline(never)] pub fn burn(n: u32) -> u32 { inner(n) }\n");
    const char *const flags[] = {"", "-C symbol-mangling-version=v0"};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        shell("rustc -O -g %s --crate-type lib --emit obj spin.rs; gcc -shared spin.o -o spin.so",
              flags[i]);
        check_binary("spin.so", NULL, "spin::inner spin.rs:2 < spin::burn spin.rs:3", "");
    }
}

static void look_up_damaged(const char *bytes, size_t size, uint64_t start, uint64_t end)
{
    assert_true(g_file_set_contents_full("damaged", bytes, (gssize)size, 0, 0644, NULL));
    g_autoptr(wl_binary) binary = open_binary("damaged", NULL);
    g_autoptr(GArray) chain = g_array_new(FALSE, FALSE, sizeof(wl_source_location));
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(wl_line_start));
    for (uint64_t offset = start; offset < end; offset += 7) {
        wl_binary_lines(binary, wl_binary_locate(binary, offset, chain), lines);
        assert_true(chain->len > 0);
    }
}

static void damaged_files_do_not_crash(G_GNUC_UNUSED void **state)
{
    write_file("a.cc", shapes_source);
    shell("g++ -O2 -g -Wl,-z,noseparate-code,-z,norelro a.cc -o a");
    g_autofree char *bytes = NULL;
    size_t size = 0;
    assert_true(g_file_get_contents("a", &bytes, &size, NULL));
    g_autoptr(wl_binary) whole = open_binary("a", NULL);
    uint64_t start = offset_of(whole, address_in("a", "_init"));
    uint64_t end = offset_of(whole, address_in("a", "_fini"));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 1000; round++) {
        g_autofree char *copy = g_memdup2(bytes, size);
        for (int i = 0; i < 20; i++)
            copy[g_rand_int_range(random, sizeof(Elf64_Ehdr), (int)size)] =
                (char)g_rand_int(random);
        look_up_damaged(copy, size, start, end);
    }
    look_up_damaged(bytes, size / 2, start, end);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_compiler_gives_the_same_chain),
        scratch_test(a_relative_build_folder_stays_relative),
        scratch_test(lines_of_a_range_agree_with_single_look_ups),
        scratch_test(a_missing_dwo_leaves_outer_functions_and_lines),
        scratch_test(zstd_sections_are_reported),
        scratch_test(dropped_code_does_not_cover_live_code),
        scratch_test(inlined_cxx_has_whole_names),
        scratch_test(rust_names_have_no_hash),
        scratch_test(damaged_files_do_not_crash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
