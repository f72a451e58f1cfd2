/* source.c: the source files and lines of compilation units. */
#include "symbols/dwarf/source.h"

#include <string.h>

struct wl_sources {
    wl_binary_context *context;
    GHashTable *paths; /* libdw's pointer to a file's name -> its tidy path */
};

wl_sources *wl_sources_new(wl_binary_context *context)
{
    wl_sources *sources = g_new0(wl_sources, 1);
    *sources = (wl_sources){context, g_hash_table_new(NULL, NULL)};
    return sources;
}

void wl_sources_free(wl_sources *sources)
{
    g_hash_table_unref(sources->paths);
    g_free(sources);
}

/* Unlike g_canonicalize_filename, this leaves a relative path relative: reproducible builds record
 * their folder as ".", which has nothing to do with ours. */
static char *tidy_path(const char *path)
{
    GString *tidy = g_string_new(path[0] == '/' ? "/" : "");
    size_t fixed = tidy->len; /* ".." cannot remove the root or an earlier ".." */
    while (*path) {
        size_t length = strcspn(path, "/");
        bool is_up = length == 2 && g_str_has_prefix(path, "..");
        bool is_empty = length == 0 || (length == 1 && path[0] == '.');
        if (is_up && tidy->len > fixed) {
            const char *slash = strrchr(tidy->str + fixed, '/');
            g_string_truncate(tidy, slash ? (size_t)(slash - tidy->str) : fixed);
        } else if (!is_empty && !(is_up && tidy->str[0] == '/')) {
            if (tidy->len && tidy->str[tidy->len - 1] != '/')
                g_string_append_c(tidy, '/');
            g_string_append_len(tidy, path, (gssize)length);
            fixed = is_up ? tidy->len : fixed;
        }
        path += length + (path[length] == '/');
    }
    return g_string_free(tidy, FALSE);
}

/* libdw has already joined the folder to the names of files that lie directly in it. */
static bool needs_folder(const char *name, const char *folder)
{
    return folder && name[0] != '/' &&
           !(g_str_has_prefix(name, folder) && name[strlen(folder)] == '/');
}

static const char *path_of(wl_sources *sources, wl_unit *unit, Dwarf_Die *root, const char *name)
{
    /* "???" is libdw's filler for file 0, which means no file before DWARF 5. */
    if (!name || g_str_equal(name, "???"))
        return NULL;
    const char *path = g_hash_table_lookup(sources->paths, name);
    if (path)
        return path;
    const char *folder = wl_entry_string(root, DW_AT_comp_dir);
    if (!folder)
        folder = wl_entry_string(&unit->root, DW_AT_comp_dir);
    g_autofree char *joined =
        g_build_filename(needs_folder(name, folder) ? folder : "", name, NULL);
    g_autofree char *tidy = tidy_path(joined);
    path = wl_context_keep(sources->context, tidy);
    g_hash_table_insert(sources->paths, (char *)name, (char *)path);
    return path;
}

/* dwarf_decl_file will not do: it rejects file 0, which clang uses in DWARF 5, and in elfutils
 * 0.188 it aborts on split units. */
const char *wl_sources_file(wl_sources *sources, wl_unit *unit, Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word index = 0;
    if (dwarf_formudata(dwarf_attr_integrate(entry, name, &attribute), &index) != 0)
        return NULL;
    /* After LTO or dwz the attribute may come from another unit, with its own list of files. */
    Dwarf_Die root = unit->root;
    if (attribute.cu != unit->tree.cu &&
        !dwarf_cu_die(attribute.cu, &root, NULL, NULL, NULL, NULL, NULL, NULL))
        return NULL;
    Dwarf_Files *files = NULL;
    size_t count = 0;
    if (dwarf_getsrcfiles(&root, &files, &count) != 0 || index >= count)
        return NULL;
    return path_of(sources, unit, &root, dwarf_filesrc(files, index, NULL, NULL));
}

static uint64_t row_address(Dwarf_Lines *rows, size_t index)
{
    Dwarf_Addr address = 0;
    return dwarf_lineaddr(dwarf_onesrcline(rows, index), &address) == 0 ? address : UINT64_MAX;
}

static size_t count_rows_up_to(Dwarf_Lines *rows, size_t count, uint64_t address)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (row_address(rows, middle) <= address)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static wl_line read_row(wl_sources *sources, wl_unit *unit, Dwarf_Lines *rows, size_t index)
{
    Dwarf_Line *row = dwarf_onesrcline(rows, index);
    bool is_end = true;
    int number = 0;
    if (dwarf_lineendsequence(row, &is_end) != 0 || is_end || dwarf_lineno(row, &number) != 0)
        return (wl_line){0};
    const char *file = path_of(sources, unit, &unit->root, dwarf_linesrc(row, NULL, NULL));
    return (wl_line){.file = file, .line = file && number > 0 ? (uint32_t)number : 0};
}

/* libdw sorts all rows by address, so those of a large function that the linker dropped mix with
 * those of live code near the start of the file. There, a row is believed only if it lies in the
 * source text of the function at that address: after its declaration, and before that of the next
 * dropped function. */
static wl_line read_row_among_discarded(wl_sources *sources, wl_unit *unit, Dwarf_Lines *rows,
                                        size_t count, uint64_t address)
{
    wl_scope *scope = wl_unit_scope_at(unit, address);
    if (!scope)
        return (wl_line){0};
    const char *file = wl_sources_file(sources, unit, &scope->entry, DW_AT_decl_file);
    uint32_t first = wl_entry_number(&scope->entry, DW_AT_decl_line);
    uint32_t limit = UINT32_MAX;
    for (guint i = 0; i < unit->discarded->len + unit->scopes->len; i++) {
        Dwarf_Die *other =
            i < unit->discarded->len
                ? &g_array_index(unit->discarded, Dwarf_Die, i)
                : &g_array_index(unit->scopes, wl_scope, i - unit->discarded->len).entry;
        uint32_t line = wl_entry_number(other, DW_AT_decl_line);
        if (line > first && line < limit &&
            wl_sources_file(sources, unit, other, DW_AT_decl_file) == file)
            limit = line;
    }
    for (; count > 0 && wl_unit_scope_at(unit, row_address(rows, count - 1)) == scope; count--) {
        wl_line line = read_row(sources, unit, rows, count - 1);
        if (line.file == file && line.line >= first && line.line < limit)
            return line;
    }
    return (wl_line){0};
}

wl_line wl_sources_line(wl_sources *sources, wl_unit *unit, uint64_t address)
{
    Dwarf_Lines *rows = NULL;
    size_t count = 0;
    if (dwarf_getsrclines(&unit->root, &rows, &count) != 0)
        return (wl_line){.next_address = UINT64_MAX};
    size_t before = count_rows_up_to(rows, count, address);
    wl_line line = {0};
    if (before > 0 && unit->discarded_end && row_address(rows, before - 1) <= unit->discarded_end)
        line = read_row_among_discarded(sources, unit, rows, before, address);
    else if (before > 0)
        line = read_row(sources, unit, rows, before - 1);
    line.next_address = row_address(rows, before);
    return line;
}
