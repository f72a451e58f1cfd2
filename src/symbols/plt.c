/* plt.c: names the stubs through which a binary calls other libraries.
 *
 * Linkers differ in the order and size of stubs, so each is decoded: it jumps through a slot of the
 * global offset table, and the relocation of that slot names the target. */
#include "symbols/plt.h"

#include "base/index.h"
#include "symbols/demangle.h"
#include "symbols/plt_stub.h"
#include "symbols/ranges.h"

static const char *const stub_sections[] = {".plt", ".plt.sec", ".plt.got", ".iplt"};

struct wl_plt {
    wl_binary_context *context;
    wl_symbol_table *symbols;
    GArray *sections; /* wl_range, whose value is the section's number */
    GArray *stubs;    /* wl_range, whose value is the slot's number; NULL until read */
    GPtrArray *names; /* for each slot; NULL if it has none */
};

wl_plt *wl_plt_new(wl_binary_context *context, wl_symbol_table *symbols)
{
    wl_plt *plt = g_new0(wl_plt, 1);
    *plt = (wl_plt){context, symbols, .sections = wl_ranges_new(), .names = g_ptr_array_new()};
    for (size_t i = 0; i < G_N_ELEMENTS(stub_sections); i++) {
        GElf_Shdr header;
        Elf_Scn *section = wl_elf_file_section(context->file, stub_sections[i], &header);
        if (section)
            wl_ranges_add(plt->sections, header.sh_addr, header.sh_addr + header.sh_size,
                          (uint32_t)elf_ndxscn(section));
    }
    wl_ranges_sort(plt->sections);
    return plt;
}

void wl_plt_free(wl_plt *plt)
{
    g_array_unref(plt->sections);
    g_clear_pointer(&plt->stubs, g_array_unref);
    g_ptr_array_unref(plt->names);
    g_free(plt);
}

static void decode_section(wl_plt *plt, const wl_range *section, wl_index *slots)
{
    const wl_elf_file *file = plt->context->file;
    const Elf_Data *data = elf_rawdata(elf_getscn(wl_elf_file_handle(file), section->value), NULL);
    if (!data || !data->d_buf)
        return;
    for (size_t at = 0; at < data->d_size;) {
        uint64_t address = section->start + at;
        wl_cursor code = wl_cursor_over((uint8_t *)data->d_buf + at, data->d_size - at);
        wl_plt_stub stub = wl_plt_stub_decode(wl_elf_file_header(file)->e_machine, code, address);
        if (stub.slot)
            wl_ranges_add(plt->stubs, address, address + MIN(stub.size, code.left),
                          wl_index_add(slots, stub.slot, 0));
        at += stub.size;
    }
}

static const char *target_of(wl_plt *plt, const GElf_Rela *relocation, Elf_Scn *symbols)
{
    /* With no symbol it is an indirect function, and the addend is its resolver. */
    if (GELF_R_SYM(relocation->r_info) == 0) {
        wl_symbol resolver = wl_symbol_table_find(plt->symbols, (uint64_t)relocation->r_addend);
        return resolver.address == (uint64_t)relocation->r_addend ? resolver.name : NULL;
    }
    GElf_Shdr header;
    GElf_Sym symbol;
    if (!gelf_getshdr(symbols, &header) ||
        !gelf_getsym(elf_getdata(symbols, NULL), (int)GELF_R_SYM(relocation->r_info), &symbol))
        return NULL;
    return elf_strptr(wl_elf_file_handle(plt->context->file), header.sh_link, symbol.st_name);
}

static void name_slots(wl_plt *plt, Elf_Data *relocations, Elf_Scn *symbols, const wl_index *slots)
{
    GElf_Rela relocation;
    for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
        uint32_t slot = wl_index_find(slots, relocation.r_offset, 0);
        const char *target = slot == WL_INDEX_NONE ? NULL : target_of(plt, &relocation, symbols);
        if (!target || !target[0])
            continue;
        g_autofree char *plain = wl_demangle(target);
        g_autofree char *name = g_strconcat(plain, "@plt", NULL);
        plt->names->pdata[slot] = (char *)wl_context_keep(plt->context, name);
    }
}

static void read_stubs(wl_plt *plt)
{
    g_autoptr(wl_index) slots = wl_index_new();
    plt->stubs = wl_ranges_new();
    for (guint i = 0; i < plt->sections->len; i++)
        decode_section(plt, &g_array_index(plt->sections, wl_range, i), slots);
    wl_ranges_sort(plt->stubs);
    g_ptr_array_set_size(plt->names, (int)wl_index_count(slots));

    Elf *elf = wl_elf_file_handle(plt->context->file);
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_RELA &&
            (header.sh_flags & SHF_ALLOC))
            name_slots(plt, elf_getdata(section, NULL), elf_getscn(elf, header.sh_link), slots);
}

bool wl_plt_covers(const wl_plt *plt, uint64_t address)
{
    return wl_ranges_find(plt->sections, address) != NULL;
}

wl_symbol wl_plt_find(wl_plt *plt, uint64_t address)
{
    if (!wl_plt_covers(plt, address))
        return (wl_symbol){0};
    if (!plt->stubs)
        read_stubs(plt);
    const wl_range *stub = wl_ranges_find(plt->stubs, address);
    if (!stub)
        return (wl_symbol){0};
    return (wl_symbol){plt->names->pdata[stub->value], stub->start, stub->end - stub->start};
}
