/* test_debug_files.c: finding separate debug files, and refusing those of another build. */
#include "support.h"

#include <dlfcn.h>

#define BUILD_ID "0123456789abcdef"
#define WITH_ID "-Wl,--build-id=0x" BUILD_ID

static const wl_debug_search in_symbols = {.symbol_dirs = (const char *const[]){"symbols", NULL}};

/* Leaves a stripped `spin` whose debug link names `split.dbg`, and that file as `held`. */
static void build_split(const char *flags)
{
    shell("gcc -O2 -g %s spin.c -o spin; objcopy --only-keep-debug spin split.dbg; strip spin;"
          "objcopy --add-gnu-debuglink=split.dbg spin; mv split.dbg held",
          flags);
}

static void every_usual_place_is_searched(G_GNUC_UNUSED void **state)
{
    build_split(WITH_ID);
    const char *const places[] = {
        "split.dbg",         ".debug/split.dbg",
        "symbols/split.dbg", "symbols/$PWD/split.dbg",
        "symbols/spin",      "symbols/spin.debug",
        "symbols/$PWD/spin", "symbols/.build-id/01/23456789abcdef.debug",
    };
    check_binary("spin", &in_symbols, "?", "");
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        shell("install -D held \"%s\"", places[i]);
        check_binary("spin", &in_symbols, SPIN_CHAIN, "");
        shell("rm \"%s\"", places[i]);
    }
}

static void check_refused(void)
{
    g_autoptr(wl_binary) binary = open_binary("spin", NULL);
    g_autofree char *chains = list_chains(binary);
    assert_nowhere(chains, "burn");
    assert_problems(binary, "debug-file-mismatch");
}

static void another_build_id_is_refused(G_GNUC_UNUSED void **state)
{
    build_split(WITH_ID);
    shell("gcc -O2 -g -Wl,--build-id spin.c -o split.dbg");
    check_refused();
}

static void with_no_build_id_the_checksum_decides(G_GNUC_UNUSED void **state)
{
    build_split("-Wl,--build-id=none");
    shell("cp held split.dbg");
    check_binary("spin", NULL, SPIN_CHAIN, "");
    shell("echo >> split.dbg");
    check_refused();
}

static void a_fifo_does_not_block_the_search(G_GNUC_UNUSED void **state)
{
    build_split(WITH_ID);
    shell("mkfifo split.dbg; install -D held .debug/split.dbg");
    check_binary("spin", NULL, SPIN_CHAIN, "");
}

static void dwz_files_are_followed(G_GNUC_UNUSED void **state)
{
    skip_without("dwz");
    shell("gcc -O2 -g spin.c -o spin; cp spin twin; dwz -m common -M common spin twin");
    check_binary("spin", NULL, SPIN_CHAIN, "");
    shell("mkdir symbols; mv common symbols");
    check_binary("spin", &in_symbols, SPIN_CHAIN, "");
    check_binary("spin", NULL, "burn spin.c:12", "dwz-missing");
}

static void debuginfod_is_asked_only_when_wanted(void **state)
{
    const wl_debug_search wanted = {.debuginfod = true};
    g_autofree char *url = g_strconcat("file://", *state, "/server", NULL);
    g_autofree char *cache = g_build_filename(*state, "cache", NULL);
    build_split(WITH_ID);
    shell("install -D held server/buildid/" BUILD_ID "/debuginfo; gcc -s spin.c -o unknown");
    g_setenv("DEBUGINFOD_CACHE_PATH", cache, TRUE);
    g_setenv("DEBUGINFOD_URLS", url, TRUE);

    check_binary("spin", NULL, "?", "");
    assert_false(g_file_test(cache, G_FILE_TEST_EXISTS));
    check_binary("spin", &wanted, SPIN_CHAIN, "");
    check_binary("unknown", &wanted, "?", "debuginfod-failed");
    g_unsetenv("DEBUGINFOD_URLS");
    check_binary("spin", &wanted, "?", "debuginfod-unavailable");
}

static void the_system_libc_has_public_names_and_lines(G_GNUC_UNUSED void **state)
{
    void *libc = dlopen("libc.so.6", RTLD_LAZY);
    Dl_info found;
    assert_true(dladdr(dlsym(libc, "malloc"), &found));
    g_autoptr(wl_binary) binary = open_binary(found.dli_fname, NULL);
    uint64_t address = (uintptr_t)found.dli_saddr - (uintptr_t)found.dli_fbase;
    assert_string_equal(wl_binary_symbol_at(binary, address), "malloc");

    const char *id = wl_elf_file_build_id(wl_binary_file(binary));
    g_autofree char *debug = g_strdup_printf("/usr/lib/debug/.build-id/%.2s/%s.debug", id, id + 2);
    if (g_file_test(debug, G_FILE_TEST_EXISTS))
        assert_true(g_str_has_suffix(level_at(binary, address).file, "malloc/malloc.c"));
    dlclose(libc);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_usual_place_is_searched),
        scratch_test(another_build_id_is_refused),
        scratch_test(with_no_build_id_the_checksum_decides),
        scratch_test(a_fifo_does_not_block_the_search),
        scratch_test(dwz_files_are_followed),
        scratch_test(debuginfod_is_asked_only_when_wanted),
        cmocka_unit_test(the_system_libc_has_public_names_and_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
