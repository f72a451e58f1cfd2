/* frame_bounds.c: the bounds of functions from .eh_frame.
 *
 * libdw splits the section into entries, but reports only the bounds of one row of rules, never
 * those of a whole entry, so the two pointers that open each entry are decoded here. */
#include "symbols/frame_bounds.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "base/cursor.h"
#include "symbols/ranges.h"

enum {
    FORMAT_MASK = 0x0f,
    BASE_MASK = 0xf0,
};

typedef struct {
    const unsigned char *ident;
    Elf_Data *data;
    uint64_t address;
    Dwarf_Off cie;    /* the last one used; long runs of entries share one */
    uint8_t encoding; /* of that CIE's code pointers */
} frame_section;

static uint64_t read_encoded(const frame_section *section, wl_cursor *cursor, uint8_t encoding)
{
    switch (encoding & FORMAT_MASK) {
    case DW_EH_PE_absptr:
        return wl_cursor_uint(cursor, section->ident[EI_CLASS] == ELFCLASS32 ? 4 : 8);
    case DW_EH_PE_udata4:
        return wl_cursor_u32(cursor);
    case DW_EH_PE_sdata4:
        return (uint64_t)(int64_t)(int32_t)wl_cursor_u32(cursor);
    case DW_EH_PE_udata8:
    case DW_EH_PE_sdata8:
        return wl_cursor_u64(cursor);
    default:
        wl_cursor_fail(cursor);
        return 0;
    }
}

/* Each letter after the 'z' of the augmentation owns some of its data; 'R' owns the encoding. */
static uint8_t pointer_encoding(const frame_section *section, Dwarf_Off offset)
{
    Dwarf_CFI_Entry entry;
    Dwarf_Off next = 0;
    if (dwarf_next_cfi(section->ident, section->data, true, offset, &next, &entry) != 0 ||
        !dwarf_cfi_cie_p(&entry))
        return DW_EH_PE_omit;
    if (entry.cie.augmentation[0] != 'z')
        return DW_EH_PE_absptr;
    wl_cursor data = wl_cursor_over(entry.cie.augmentation_data, entry.cie.augmentation_data_size);
    for (const char *letter = entry.cie.augmentation + 1; *letter; letter++) {
        if (!strchr("RPL", *letter))
            continue;
        uint8_t encoding = wl_cursor_u8(&data);
        if (*letter == 'R')
            return data.failed ? DW_EH_PE_omit : encoding;
        if (*letter == 'P')
            read_encoded(section, &data, encoding);
    }
    return DW_EH_PE_absptr;
}

static void add_entry(frame_section *section, const Dwarf_FDE *entry, GArray *bounds)
{
    if (entry->CIE_pointer != section->cie) {
        section->cie = entry->CIE_pointer;
        section->encoding = pointer_encoding(section, section->cie);
    }
    if (entry->end < entry->start)
        return;
    wl_cursor cursor = wl_cursor_over(entry->start, (size_t)(entry->end - entry->start));
    uint64_t start = read_encoded(section, &cursor, section->encoding);
    uint64_t size = read_encoded(section, &cursor, section->encoding);
    uint8_t base = section->encoding & BASE_MASK;
    if (cursor.failed || start == 0 || (base != DW_EH_PE_pcrel && base != DW_EH_PE_absptr))
        return;
    if (base == DW_EH_PE_pcrel)
        start += section->address + (uint64_t)(entry->start - (uint8_t *)section->data->d_buf);
    if (start + size > start)
        wl_ranges_add(bounds, start, start + size, 0);
}

GArray *wl_frame_bounds_read(const wl_elf_file *file)
{
    GArray *bounds = wl_ranges_new();
    GElf_Shdr header;
    Elf_Data *data = elf_rawdata(wl_elf_file_section(file, ".eh_frame", &header), NULL);
    if (!data || !data->d_buf)
        return bounds;
    frame_section section = {wl_elf_file_header(file)->e_ident, data, header.sh_addr,
                             .cie = UINT64_MAX, .encoding = DW_EH_PE_omit};
    Dwarf_CFI_Entry entry;
    for (Dwarf_Off offset = 0, next = 0; offset < data->d_size; offset = next) {
        int status = dwarf_next_cfi(section.ident, data, true, offset, &next, &entry);
        if (status > 0 || next <= offset)
            break;
        if (status == 0 && !dwarf_cfi_cie_p(&entry))
            add_entry(&section, &entry.fde, bounds);
    }
    wl_ranges_sort(bounds);
    return bounds;
}
