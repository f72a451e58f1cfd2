/* support.c: builds real programs in a scratch folder and reads back all that is known of them. */
#include "support.h"

#include "base/fd.h"

const char spin_source[] = "volatile int sink;\n"
                           "static inline __attribute__((always_inline)) void inner(int n)\n"
                           "{\n"
                           "    sink = sink * n + 3;\n"
                           "}\n"
                           "static inline __attribute__((always_inline)) void outer(int n)\n"
                           "{\n"
                           "    for (int i = 0; i < n; i++) inner(i);\n"
                           "}\n"
                           "static __attribute__((noinline)) void burn(int n)\n"
                           "{\n"
                           "    outer(n);\n"
                           "    sink = 0;\n"
                           "}\n"
                           "int main(int argc, char **argv) { burn(argc); return !argv; }\n";

static char *output_of(const char *command)
{
    char *arguments[] = {"/bin/sh", "-ec", (char *)command, NULL};
    char *output = NULL;
    int status = -1;
    if (!g_spawn_sync(NULL, arguments, NULL, 0, NULL, NULL, &output, NULL, &status, NULL) || status)
        fail_msg("failed: %s", command);
    return output;
}

void shell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_free(output_of(command));
}

int enter_scratch(void **state)
{
    *state = g_dir_make_tmp("wattline-symbols-XXXXXX", NULL);
    if (!*state || chdir(*state) != 0)
        return -1;
    write_file("spin.c", spin_source);
    return 0;
}

int leave_scratch(void **state)
{
    g_autofree char *folder = *state;
    g_autofree char *quoted = g_shell_quote(folder);
    shell("rm -r %s", quoted);
    return chdir("/");
}

void write_file(const char *path, const char *text)
{
    assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0644, NULL));
}

void skip_without(const char *program)
{
    g_autofree char *path = g_find_program_in_path(program);
    if (!path)
        skip();
}

wl_binary *open_binary(const char *path, const wl_debug_search *search)
{
    static const wl_debug_search nowhere = {0};
    g_auto(wl_fd) fd = wl_open_regular_file(path);
    wl_elf_file *file = wl_elf_file_new(fd, WL_ELF_MAPPED);
    assert_non_null(file);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    return wl_binary_new(file, absolute, search ? search : &nowhere);
}

uint64_t address_in(const char *path, const char *symbol)
{
    g_autofree char *command = g_strdup_printf("nm %s | grep ' %s$'", path, symbol);
    g_autofree char *line = output_of(command);
    return g_ascii_strtoull(line, NULL, 16);
}

uint64_t offset_of(const wl_binary *binary, uint64_t address)
{
    uint64_t offset = 0;
    assert_true(wl_elf_file_offset_of(wl_binary_file(binary), address, &offset));
    return offset;
}

wl_source_location level_at(wl_binary *binary, uint64_t address)
{
    g_autoptr(GArray) chain = g_array_new(FALSE, FALSE, sizeof(wl_source_location));
    wl_binary_locate(binary, offset_of(binary, address), chain);
    return g_array_index(chain, wl_source_location, 0);
}

static void add_chain(GString *chains, const GArray *chain)
{
    g_autoptr(GString) text = g_string_new("\n");
    assert_true(chain->len > 0);
    for (guint i = 0; i < chain->len; i++) {
        const wl_source_location *level = &g_array_index(chain, wl_source_location, i);
        g_string_append_printf(text, "%s%s", i ? " < " : "",
                               level->function ? level->function : "?");
        g_autofree char *file = level->file ? g_path_get_basename(level->file) : NULL;
        if (file)
            g_string_append_printf(text, " %s:%u", file, level->line);
    }
    g_string_append_c(text, '\n');
    if (!strstr(chains->str, text->str))
        g_string_append(chains, text->str + 1);
}

char *list_chains(wl_binary *binary)
{
    GString *chains = g_string_new("\n");
    g_autoptr(GArray) chain = g_array_new(FALSE, FALSE, sizeof(wl_source_location));
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(wl_elf_file_handle(wl_binary_file(binary)), i, &segment); i++) {
        for (uint64_t at = 0; (segment.p_flags & PF_X) && at < segment.p_filesz; at++) {
            wl_binary_locate(binary, segment.p_offset + at, chain);
            add_chain(chains, chain);
        }
    }
    return g_string_free(chains, FALSE);
}

void assert_chain(const char *chains, const char *chain)
{
    g_autofree char *line = g_strconcat("\n", chain, "\n", NULL);
    if (!strstr(chains, line))
        fail_msg("no '%s' among:%s", chain, chains);
}

void assert_nowhere(const char *chains, const char *text)
{
    if (strstr(chains, text))
        fail_msg("'%s' among:%s", text, chains);
}

void assert_problems(const wl_binary *binary, const char *codes)
{
    const GArray *problems = wl_binary_problems(binary);
    g_autoptr(GString) found = g_string_new("");
    for (guint i = 0; i < problems->len; i++)
        g_string_append_printf(found, "%s%s", i ? " " : "",
                               g_array_index(problems, wl_binary_problem, i).code);
    assert_string_equal(found->str, codes);
}

void check_binary(const char *path, const wl_debug_search *search, const char *chain,
                  const char *codes)
{
    g_autoptr(wl_binary) binary = open_binary(path, search);
    g_autofree char *chains = list_chains(binary);
    assert_chain(chains, chain);
    assert_problems(binary, codes);
}
