/* kallsyms.c: names addresses in the running kernel.
 *
 * A line is "ADDRESS TYPE NAME", then a tab and "[MODULE]" outside the kernel proper. There are no
 * sizes, so a function ends where the next symbol of any type begins. Of the hundred
 * thousand lines a recording needs a few hundred, so all but the address is parsed on first use. */
#include "symbols/kallsyms.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "base/error.h"
#include "base/fd.h"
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
    GString *lines;     /* each from its type on, and ended by NUL */
    GArray *ranges;     /* wl_range with no end, whose value is a place in `lines` */
    GHashTable *parsed; /* such a place -> kernel_symbol */
    GStringChunk *strings;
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

static const char *after_type(const wl_kallsyms *symbols, const wl_range *range)
{
    return symbols->lines->str + range->value + strlen("T ");
}

static const kernel_symbol *symbol_of(const wl_kallsyms *symbols, const wl_range *range)
{
    kernel_symbol *symbol = g_hash_table_lookup(symbols->parsed, GUINT_TO_POINTER(range->value));
    if (symbol)
        return symbol;
    symbol = g_new0(kernel_symbol, 1);
    g_hash_table_insert(symbols->parsed, GUINT_TO_POINTER(range->value), symbol);
    symbol->type = symbols->lines->str[range->value];
    const char *text = after_type(symbols, range);
    g_autofree char *name = g_strndup(text, strcspn(text, " \t"));
    const char *module = strchr(text + strlen(name), '[');
    if (module)
        symbol->module = g_string_chunk_insert_const(symbols->strings, module);
    if (strchr("tTwW", symbol->type) && name[0] && !is_padding(name) && !marks_end(name)) {
        g_autofree char *plain = wl_demangle(name);
        symbol->name = g_string_chunk_insert(symbols->strings, plain);
    }
    return symbol;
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

/* `end` points at the NUL that ends the line. */
static void add_line(wl_kallsyms *symbols, const char *line, const char *end)
{
    uint64_t address = 0;
    for (; g_ascii_isxdigit(*line); line++)
        address = address << 4 | (uint64_t)((*line & 0xf) + 9 * (*line >> 6));
    if (address == 0 || line[0] != ' ' || !line[1] || line[2] != ' ')
        return;
    wl_ranges_add(symbols->ranges, address, UINT64_MAX, (uint32_t)symbols->lines->len);
    g_string_append_len(symbols->lines, line + 1, end - line);
}

/* Returns 0 or an errno. */
static int read_lines(wl_kallsyms *symbols, const char *path)
{
    g_auto(wl_fd) fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return errno;
    g_autofree char *buffer = g_malloc(READ_BYTES);
    size_t held = 0;
    ssize_t size = 0;
    while ((size = TEMP_FAILURE_RETRY(read(fd, buffer + held, READ_BYTES - held))) > 0) {
        char *line = buffer;
        char *limit = buffer + held + size;
        for (char *end = NULL; (end = memchr(line, '\n', (size_t)(limit - line))); line = end + 1) {
            *end = '\0';
            add_line(symbols, line, end);
        }
        held = (size_t)(limit - line);
        memmove(buffer, line, held);
    }
    return size < 0 ? errno : 0;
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
    return true;
}

wl_kallsyms *wl_kallsyms_read(const char *path, GError **error)
{
    wl_kallsyms *symbols = g_new0(wl_kallsyms, 1);
    symbols->strings = g_string_chunk_new(4096);
    symbols->lines = g_string_new(NULL);
    symbols->parsed = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    symbols->ranges = wl_ranges_new();
    if (!load(symbols, path, error))
        g_clear_pointer(&symbols, wl_kallsyms_free);
    return symbols;
}

void wl_kallsyms_free(wl_kallsyms *symbols)
{
    g_string_chunk_free(symbols->strings);
    g_hash_table_unref(symbols->parsed);
    g_string_free(symbols->lines, TRUE);
    g_array_unref(symbols->ranges);
    g_free(symbols);
}

const char *wl_kallsyms_find(const wl_kallsyms *symbols, uint64_t address)
{
    const wl_range *all = (const wl_range *)symbols->ranges->data;
    const wl_range *last = wl_ranges_find(symbols->ranges, address);
    if (!last)
        return NULL;
    const wl_range *best = last;
    for (const wl_range *alias = last; alias > all && alias[-1].start == last->start; alias--)
        if (alias_rank(symbol_of(symbols, alias - 1)) <= alias_rank(symbol_of(symbols, best)))
            best = alias - 1;
    const wl_range *next = last + 1 < all + symbols->ranges->len ? last + 1 : NULL;
    return address - best->start < size_of(symbols, best, next) ? symbol_of(symbols, best)->name
                                                                : NULL;
}

uint64_t wl_kallsyms_next(const wl_kallsyms *symbols, const char *name, uint64_t after)
{
    size_t length = strlen(name);
    for (guint i = 0; i < symbols->ranges->len; i++) {
        const wl_range *range = &g_array_index(symbols->ranges, wl_range, i);
        if (range->start > after && strncmp(after_type(symbols, range), name, length) == 0 &&
            g_strcmp0(wl_kallsyms_find(symbols, range->start), name) == 0)
            return range->start;
    }
    return 0;
}
