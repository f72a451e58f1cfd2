/* binary.c: names positions in one ELF file, from its symbols, its stubs and its DWARF. */
#include "symbols/binary.h"

#include "symbols/debug_file.h"
#include "symbols/debug_info.h"
#include "symbols/plt.h"
#include "symbols/symbol_table.h"

struct wl_binary {
    wl_binary_context context;
    wl_debug_file separate;
    wl_symbol_table *symbols; /* NULL until the first look-up */
    wl_plt *plt;
    wl_debug_info *debug_info;
    bool debug_info_tried;
};

wl_binary *wl_binary_new(wl_elf_file *file, const char *path, const wl_debug_search *search)
{
    wl_binary *binary = g_new0(wl_binary, 1);
    wl_binary_context *context = &binary->context;
    context->file = file;
    context->strings = g_string_chunk_new(4096);
    context->problems = g_array_new(FALSE, FALSE, sizeof(wl_binary_problem));
    context->path = wl_context_keep(context, path);
    if (search)
        context->search = *search;
    return binary;
}

void wl_binary_free(wl_binary *binary)
{
    g_clear_pointer(&binary->debug_info, wl_debug_info_free);
    g_clear_pointer(&binary->plt, wl_plt_free);
    g_clear_pointer(&binary->symbols, wl_symbol_table_free);
    wl_debug_file_clear(&binary->separate);
    wl_elf_file_free(binary->context.file);
    g_string_chunk_free(binary->context.strings);
    g_array_unref(binary->context.problems);
    g_free(binary);
}

const wl_elf_file *wl_binary_file(const wl_binary *binary)
{
    return binary->context.file;
}

const GArray *wl_binary_problems(const wl_binary *binary)
{
    return binary->context.problems;
}

/* A mapped file that was rewritten would give wrong names, or SIGBUS if it shrank. */
static bool is_intact(wl_binary *binary, const wl_elf_file *file, const char *path)
{
    if (!file || !wl_elf_file_changed(file))
        return true;
    wl_context_problem(&binary->context, "file-changed",
                       "%s was overwritten while it was in use, so some functions have no name; "
                       "record again",
                       path);
    return false;
}

/* Loads the symbols on first use. Returns false if the files can no longer be read. */
static bool prepare(wl_binary *binary)
{
    wl_binary_context *context = &binary->context;
    if (!is_intact(binary, context->file, context->path) ||
        !is_intact(binary, binary->separate.file, binary->separate.path))
        return false;
    if (binary->symbols)
        return true;
    if (!wl_has_dwarf(context->file))
        binary->separate = wl_debug_file_find(context);
    binary->symbols = wl_symbol_table_new(context, binary->separate.file);
    binary->plt = wl_plt_new(context, binary->symbols);
    return true;
}

static wl_debug_info *debug_info_of(wl_binary *binary)
{
    if (binary->debug_info_tried)
        return binary->debug_info;
    binary->debug_info_tried = true;
    const wl_elf_file *file = binary->separate.file ? binary->separate.file : binary->context.file;
    const char *path = binary->separate.file ? binary->separate.path : binary->context.path;
    if (wl_has_dwarf(file))
        binary->debug_info = wl_debug_info_new(&binary->context, binary->symbols, file, path);
    return binary->debug_info;
}

/* Checking the files takes a system call, so it is left out where memory has the answer. */
static wl_symbol find_symbol(wl_binary *binary, uint64_t address)
{
    wl_symbol known = {0};
    if (binary->symbols && !wl_plt_covers(binary->plt, address) &&
        wl_symbol_table_recall(binary->symbols, address, &known))
        return known;
    if (!prepare(binary))
        return (wl_symbol){0};
    wl_symbol stub = wl_plt_find(binary->plt, address);
    return stub.size ? stub : wl_symbol_table_find(binary->symbols, address);
}

static wl_code_range range_of(const wl_binary *binary, wl_symbol symbol)
{
    wl_code_range range = {.address = symbol.address, .size = symbol.size};
    uint64_t last = 0;
    /* Callers read these bytes, so bounds from a damaged file must not leave the segment. */
    bool is_loaded =
        symbol.size && wl_elf_file_offset_of(binary->context.file, range.address, &range.offset) &&
        wl_elf_file_offset_of(binary->context.file, range.address + range.size - 1, &last) &&
        last - range.offset == range.size - 1;
    return is_loaded ? range : (wl_code_range){0};
}

wl_code_range wl_binary_locate(wl_binary *binary, uint64_t offset, GArray *chain)
{
    g_array_set_size(chain, 0);
    uint64_t address = 0;
    wl_symbol symbol = {0};
    bool may_have_dwarf = binary->debug_info || !binary->debug_info_tried;
    if (wl_elf_file_address_of(binary->context.file, offset, &address) &&
        (!may_have_dwarf || prepare(binary))) {
        symbol = find_symbol(binary, address);
        if (debug_info_of(binary))
            wl_debug_info_locate(binary->debug_info, address, chain);
    }
    if (chain->len == 0)
        g_array_append_vals(chain, &(wl_source_location){0}, 1);
    /* The symbol wins over DWARF, which knows neither public aliases nor every signature. */
    if (symbol.name)
        g_array_index(chain, wl_source_location, chain->len - 1).function = symbol.name;
    return range_of(binary, symbol);
}

const char *wl_binary_symbol_at(wl_binary *binary, uint64_t address)
{
    wl_symbol symbol = find_symbol(binary, address);
    return symbol.address == address ? symbol.name : NULL;
}

void wl_binary_lines(wl_binary *binary, wl_code_range range, GArray *lines)
{
    g_array_set_size(lines, 0);
    if (range.size && prepare(binary) && debug_info_of(binary))
        wl_debug_info_lines(binary->debug_info, range, lines);
}
