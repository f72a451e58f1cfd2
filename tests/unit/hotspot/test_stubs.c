/* test_stubs.c: the search for a JVM's list of stubs, with this program standing in for libjvm. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <sys/auxv.h>

#include "base/fd.h"
#include "hotspot/stubs.h"

enum {
    CODE_LOW = 0x1000,
    CALL_STUB = 0x1100,
    LOG_STUB = 0x1200,
    CODE_HIGH = 0x2000,
};

typedef struct description {
    _Alignas(16) const struct description *next;
    const char *group, *name;
    uint64_t start, end;
} description;

/* In .bss, which is searched from its end. */
static const description *volatile statics[3];

static void assert_name(wl_java_stubs *stubs, uint64_t address, const char *name)
{
    wl_java_code code = {WL_JAVA_STUB, g_strdup("StubRoutines (1)"), CODE_LOW, .end = CODE_HIGH};
    wl_java_stubs_narrow(stubs, &code, address);
    assert_string_equal(code.name, name);
    wl_java_code_clear(&code);
}

static void the_list_is_told_from_words_on_a_stack(void **state G_GNUC_UNUSED)
{
    const description call = {NULL, "StubRoutines", "call_stub", CALL_STUB, LOG_STUB};
    const description log = {&call, "StubRoutines", "libmLog", LOG_STUB, CODE_HIGH};
    const description endless = {NULL, "StubRoutines", "wrong", CODE_LOW, UINT64_MAX};
    const description groupless = {NULL, NULL, "wrong", CODE_LOW, CODE_HIGH};
    statics[0] = &log;
    statics[1] = &endless;
    statics[2] = &groupless;

    g_auto(wl_fd) fd = wl_open_regular_file("/proc/self/exe");
    g_autoptr(wl_elf_file) file = wl_elf_file_new(fd, WL_ELF_COPIED);
    g_auto(wl_fd) memory = wl_memory_open((uint32_t)getpid());
    volatile uint64_t call_stub_return = 0;
    wl_jvm jvm = {memory,
                  {file, getauxval(AT_ENTRY) - wl_elf_file_header(file)->e_entry},
                  .layout.call_stub_return = (uintptr_t)&call_stub_return,
                  .code_low = CODE_LOW,
                  .code_high = CODE_HIGH};
    wl_java_stubs *stubs = wl_java_stubs_new(&jvm);
    assert_name(stubs, CALL_STUB, "StubRoutines (1)"); /* the JVM is still starting */
    call_stub_return = CALL_STUB + 1;
    assert_name(stubs, CALL_STUB, "call_stub");
    assert_name(stubs, LOG_STUB, "libmLog");
    wl_java_stubs_free(stubs);
    memset((void *)statics, 0, sizeof statics);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_list_is_told_from_words_on_a_stack)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
