/* code.c: stores one function's machine code, with its lines and the names of what it calls. */
#include "resolve/code.h"

/* Where a call or jump would lead if one started at this byte, or 0. Telling where instructions
 * really start would take a disassembler; a false find only stores a name that is never shown. */
static uint64_t possible_target(uint16_t machine, wl_cursor code, uint64_t address)
{
    if (machine == EM_AARCH64) {
        uint32_t word = wl_cursor_u32(&code);
        bool is_branch = address % 4 == 0 && (word & 0x7c000000) == 0x14000000;
        return is_branch ? address + (uint64_t)((int32_t)(word << 6) >> 4) : 0;
    }
    uint8_t opcode = wl_cursor_u8(&code);
    int32_t distance = (int32_t)wl_cursor_u32(&code);
    return (opcode == 0xe8 || opcode == 0xe9) && !code.failed ? address + 5 + (uint64_t)distance
                                                              : 0;
}

static void write_targets(const wl_image *image, const wl_code_record *code, wl_sink out)
{
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    for (size_t at = 0; at < code->bytes.size; at++) {
        uint64_t target = possible_target(
            (uint16_t)code->elf_machine,
            wl_cursor_over(code->bytes.data + at, code->bytes.size - at), code->address + at);
        const char *name = target ? wl_binary_symbol_at(image->binary, target) : NULL;
        if (name && g_hash_table_add(written, GSIZE_TO_POINTER(target)))
            WL_PUT(out, SYMBOL, .symbol = {image->number, target, name});
    }
}

void wl_write_code(const wl_image *image, wl_code_range range, wl_catalog *catalog, wl_sink out)
{
    const wl_elf_file *file = wl_binary_file(image->binary);
    g_autofree uint8_t *bytes = g_malloc(range.size);
    if (!wl_elf_file_read(file, range.offset, bytes, range.size))
        return;
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(wl_line_start));
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    wl_binary_lines(image->binary, range, starts);
    for (guint i = 0; i < starts->len; i++) {
        const wl_line_start *start = &g_array_index(starts, wl_line_start, i);
        uint32_t entry[WL_CODE_LINES_STRIDE] = {(uint32_t)(start->offset - range.offset),
                                                wl_catalog_file(catalog, start->file), start->line};
        g_array_append_vals(lines, entry, WL_CODE_LINES_STRIDE);
    }
    wl_code_record code = {image->number,       range.offset,
                           range.address,       wl_elf_file_header(file)->e_machine,
                           {bytes, range.size}, {(const uint32_t *)lines->data, lines->len}};
    WL_PUT(out, CODE, .code = code);
    write_targets(image, &code, out);
}
