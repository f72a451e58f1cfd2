/* kallsyms.c: names addresses in the running kernel.
 *
 * A line is "ADDRESS TYPE NAME", then a tab and "[MODULE]" outside the kernel proper. There are no
 * sizes, so a function ends where the next symbol of any type begins. */
#include "symbols/kallsyms.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "symbols/demangle.h"
#include "symbols/ranges.h"

/* What lies past the last symbol of a module may be anything, such as code from a JIT. */
#define LAST_SYMBOL_BYTES 4096
#define READ_BYTES (64 << 10)
#define LARGEST_FUNCTION_BYTES (256 << 10)

typedef struct {
    const char *name;   /* NULL for data and padding, which only end the function before them */
    const char *module; /* one pointer for each module; NULL in the kernel proper */
    char type;
} kernel_symbol;

struct wl_kallsyms {
    GStringChunk *strings;
    GArray *symbols; /* kernel_symbol */
    GArray *ranges;  /* wl_range, whose value is a symbol */
};

static bool is_padding(const char *name)
{
    return name[0] == '$' || g_str_has_prefix(name, "__pfx_") || g_str_has_prefix(name, "__cfi_");
}

/* The linker script's labels for the two ends of a section. */
static bool marks_start(const char *name)
{
    return name[0] == '_' && (g_str_has_suffix(name, "text_start") ||
                              g_str_has_prefix(name, "__start_") || g_str_equal(name, "_text") ||
                              g_str_equal(name, "_stext") || g_str_equal(name, "_sinittext"));
}

static bool marks_end(const char *name)
{
    return name[0] == '_' && (g_str_has_suffix(name, "text_end") || g_str_equal(name, "_etext") ||
                              g_str_equal(name, "_einittext"));
}

static const char *keep_name(wl_kallsyms *symbols, const char *name)
{
    /* Few names are clones or Rust, and copying the rest twice would be slow. */
    if (!strchr(name, '.') && !g_str_has_prefix(name, "_R"))
        return g_string_chunk_insert(symbols->strings, name);
    g_autofree char *plain = wl_demangle(name);
    return g_string_chunk_insert(symbols->strings, plain);
}

static void add_line(wl_kallsyms *symbols, char *line)
{
    uint64_t address = 0;
    for (; g_ascii_isxdigit(*line); line++)
        address = address << 4 | (uint64_t)(*line <= '9' ? *line - '0' : (*line | 0x20) - 'a' + 10);
    if (address == 0 || line[0] != ' ' || !line[1] || line[2] != ' ')
        return;
    kernel_symbol symbol = {.type = line[1]};
    char *name = line + 3;
    char *name_end = name + strcspn(name, " \t\n");
    char *module = strchr(name_end, '[');
    *name_end = '\0';
    if (module)
        symbol.module = g_string_chunk_insert_const(symbols->strings, g_strchomp(module));
    if (strchr("tTwW", symbol.type) && name[0] && !is_padding(name) && !marks_end(name))
        symbol.name = keep_name(symbols, name);
    wl_ranges_add(symbols->ranges, address, address, symbols->symbols->len);
    g_array_append_val(symbols->symbols, symbol);
}

static const kernel_symbol *symbol_of(const wl_kallsyms *symbols, const wl_range *range)
{
    return &g_array_index(symbols->symbols, kernel_symbol, range->value);
}

/* Lower is better. From the weightiest down: it is a function, it is not weak, it is global (so
 * __x64_sys_getpid beats __do_sys_getpid), it has few leading underscores, and it is short. */
static uint64_t alias_rank(const kernel_symbol *symbol)
{
    if (!symbol->name)
        return UINT64_MAX;
    uint64_t rank = marks_start(symbol->name);
    rank = rank << 1 | (g_ascii_tolower(symbol->type) == 'w');
    rank = rank << 1 | (symbol->type == 't');
    rank = rank << 8 | (uint8_t)strspn(symbol->name, "_");
    return rank << 32 | (uint32_t)strlen(symbol->name);
}

static uint64_t size_of(const wl_kallsyms *symbols, const wl_range *range, const wl_range *next)
{
    if (!next)
        return LAST_SYMBOL_BYTES;
    uint64_t gap = next->start - range->start;
    bool is_last = symbol_of(symbols, range)->module != symbol_of(symbols, next)->module ||
                   gap > LARGEST_FUNCTION_BYTES;
    return is_last ? MIN(gap, LAST_SYMBOL_BYTES) : gap;
}

static void keep_one_function_an_address(wl_kallsyms *symbols)
{
    wl_range *ranges = (wl_range *)symbols->ranges->data;
    guint count = symbols->ranges->len;
    guint kept = 0;
    for (guint next = 0; next < count;) {
        wl_range best = ranges[next++];
        for (; next < count && ranges[next].start == best.start; next++)
            if (alias_rank(symbol_of(symbols, &ranges[next])) <
                alias_rank(symbol_of(symbols, &best)))
                best = ranges[next];
        best.end = best.start + size_of(symbols, &best, next < count ? &ranges[next] : NULL);
        if (symbol_of(symbols, &best)->name)
            ranges[kept++] = best;
    }
    g_array_set_size(symbols->ranges, kept);
}

/* Returns 0 or an errno. */
static int read_lines(wl_kallsyms *symbols, const char *path)
{
    /* procfs suggests 1 KiB, which costs thousands of system calls. */
    g_autofree char *buffer = g_malloc(READ_BYTES);
    FILE *stream = fopen(path, "re");
    if (!stream)
        return errno;
    setvbuf(stream, buffer, _IOFBF, READ_BYTES);
    g_autofree char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stream) > 0)
        add_line(symbols, line);
    int failure = ferror(stream) ? errno : 0;
    fclose(stream);
    return failure;
}

static bool load(wl_kallsyms *symbols, const char *path, GError **error)
{
    int failure = read_lines(symbols, path);
    if (failure)
        return wl_fail(error,
                       failure == EACCES || failure == EPERM ? WL_ERROR_PERMISSION : WL_ERROR_IO,
                       "cannot read %s: %s; naming kernel functions needs that file, from a kernel "
                       "built with CONFIG_KALLSYMS",
                       path, g_strerror(failure));
    if (symbols->ranges->len == 0)
        return wl_fail(error, WL_ERROR_PERMISSION,
                       "%s hides the kernel's addresses; run as root, or run 'sysctl "
                       "kernel.kptr_restrict=0 kernel.perf_event_paranoid=1'",
                       path);
    wl_ranges_sort(symbols->ranges);
    keep_one_function_an_address(symbols);
    wl_ranges_sort(symbols->ranges);
    return true;
}

wl_kallsyms *wl_kallsyms_read(const char *path, GError **error)
{
    wl_kallsyms *symbols = g_new0(wl_kallsyms, 1);
    symbols->strings = g_string_chunk_new(256 << 10);
    symbols->symbols = g_array_new(FALSE, FALSE, sizeof(kernel_symbol));
    symbols->ranges = wl_ranges_new();
    if (!load(symbols, path, error))
        g_clear_pointer(&symbols, wl_kallsyms_free);
    return symbols;
}

void wl_kallsyms_free(wl_kallsyms *symbols)
{
    g_string_chunk_free(symbols->strings);
    g_array_unref(symbols->symbols);
    g_array_unref(symbols->ranges);
    g_free(symbols);
}

const char *wl_kallsyms_find(const wl_kallsyms *symbols, uint64_t address)
{
    const wl_range *range = wl_ranges_find(symbols->ranges, address);
    return range ? symbol_of(symbols, range)->name : NULL;
}

uint64_t wl_kallsyms_next(const wl_kallsyms *symbols, const char *name, uint64_t after)
{
    for (guint i = 0; i < symbols->ranges->len; i++) {
        const wl_range *range = &g_array_index(symbols->ranges, wl_range, i);
        if (range->start > after && strcmp(symbol_of(symbols, range)->name, name) == 0)
            return range->start;
    }
    return 0;
}
