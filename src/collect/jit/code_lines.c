/* code_lines.c: a table of lines for one piece of generated code. */
#include "collect/jit/code_lines.h"

#define NO_CALLER UINT32_MAX

typedef struct {
    uint32_t method;
    wl_code_point call;
} function;

typedef struct {
    uint32_t distance;
    wl_code_point point;
} stretch;

struct wl_code_lines {
    wl_jit *jit;
    const wl_code_name *name;
    uint64_t size;
    GArray *functions; /* function; each comes after its caller */
    GArray *stretches; /* stretch; the first is at 0 */
    bool is_sorted;
};

uint32_t wl_code_lines_add_inlined(wl_code_lines *lines, const wl_code_name *name,
                                   wl_code_point call)
{
    function added = {
        wl_jit_method(lines->jit, &(wl_method_record){name->function, "", name->file, name->line}),
        call};
    g_array_append_val(lines->functions, added);
    return lines->functions->len - 1;
}

wl_code_lines *wl_code_lines_new(wl_jit *jit, const wl_code_name *name, uint64_t size)
{
    wl_code_lines *lines = g_new(wl_code_lines, 1);
    *lines = (wl_code_lines){jit,
                             name,
                             size,
                             g_array_new(FALSE, FALSE, sizeof(function)),
                             g_array_new(FALSE, FALSE, sizeof(stretch)),
                             true};
    wl_code_lines_add_inlined(lines, name, (wl_code_point){NO_CALLER, 0});
    wl_code_lines_add(lines, 0, (wl_code_point){0, name->line});
    return lines;
}

void wl_code_lines_free(wl_code_lines *lines)
{
    g_array_unref(lines->stretches);
    g_array_unref(lines->functions);
    g_free(lines);
}

bool wl_code_lines_are_known(const wl_code_lines *lines)
{
    return lines->stretches->len > 1;
}

void wl_code_lines_add(wl_code_lines *lines, uint64_t distance, wl_code_point point)
{
    stretch added = {(uint32_t)distance, point};
    if (distance < MIN(lines->size, UINT32_MAX) && point.line <= INT32_MAX)
        g_array_append_val(lines->stretches, added);
    lines->is_sorted = false;
}

/* A jitdump names no inlined functions, so their lines count as the code's own, in another file. */
static uint32_t own_function_in(wl_code_lines *lines, const char *file)
{
    g_autofree char *path = wl_code_file_path(file);
    wl_code_name name = {.function = lines->name->function, .file = path};
    return strcmp(path, lines->name->file) == 0
               ? 0
               : wl_code_lines_add_inlined(lines, &name, (wl_code_point){NO_CALLER, 0});
}

void wl_code_lines_add_from_jitdump(wl_code_lines *lines, const wl_listed_code *code)
{
    g_autoptr(GByteArray) buffer = g_byte_array_new();
    wl_jitdump_record record;
    if (!wl_listed_code_read(code, WL_JITDUMP_LINES, buffer, &record))
        return;
    wl_cursor body = wl_cursor_over(record.body.data, record.body.size);
    wl_jitdump_line line = {0};
    const char *file = NULL;
    uint32_t number = 0;
    for (uint64_t i = 0; i < record.line_count; i++) {
        if (!wl_jitdump_next_line(&body, lines->name->script, &line)) {
            g_array_set_size(lines->stretches, 1); /* or the last line would get all the rest */
            return;
        }
        if (g_strcmp0(file, line.file) != 0)
            number = own_function_in(lines, line.file);
        file = line.file;
        wl_code_lines_add(lines, line.address - wl_listed_code_line_skew(code) - record.start,
                          (wl_code_point){number, line.line});
    }
}

static int by_distance(const void *left, const void *right)
{
    uint32_t a = ((const stretch *)left)->distance;
    uint32_t b = ((const stretch *)right)->distance;
    return (a > b) - (a < b);
}

/* The sort is stable, so the later of two at one distance wins. */
static const stretch *sorted(wl_code_lines *lines)
{
    if (!lines->is_sorted)
        g_array_sort(lines->stretches, by_distance);
    lines->is_sorted = true;
    return (const stretch *)lines->stretches->data;
}

wl_list wl_code_lines_chain(wl_code_lines *lines, uint64_t distance,
                            uint32_t room[WL_CODE_MOST_CHAIN_ITEMS])
{
    const stretch *found = sorted(lines) + lines->stretches->len - 1;
    while (found->distance > distance)
        found--;
    size_t count = 0;
    for (wl_code_point point = found->point;
         point.function != NO_CALLER && count < WL_CODE_MOST_CHAIN_ITEMS;) {
        const function *level = &g_array_index(lines->functions, function, point.function);
        room[count++] = level->method;
        room[count++] = point.line;
        point = level->call;
    }
    return (wl_list){room, count};
}

GArray *wl_code_lines_list(wl_code_lines *lines)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    const stretch *all = sorted(lines);
    for (guint i = 0; i < lines->stretches->len; i++) {
        const uint32_t entry[WL_CODE_LINES_STRIDE] = {
            all[i].distance,
            g_array_index(lines->functions, function, all[i].point.function).method,
            all[i].point.line};
        g_array_append_vals(list, entry, WL_CODE_LINES_STRIDE);
    }
    return list;
}
