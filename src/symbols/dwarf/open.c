/* open.c: opens a file's DWARF, with the part that dwz moved to a shared file. */
#include "symbols/dwarf/open.h"

#include <elfutils/libdwelf.h>
#include <libdeflate.h>

#define MOST_DEFLATE_RATIO 1032
#define COMPRESSED_WITH_ZSTD 2 /* ELFCOMPRESS_ZSTD, which glibc 2.36 lacks */

/* libdw inflates every section that it knows as it opens a file; names need none of these. */
static const char *const unused_sections[] = {
    ".debug_loc",     ".debug_loclists", ".debug_macro",    ".debug_macinfo",
    ".debug_aranges", ".debug_frame",    ".debug_pubnames",
};

/* Retypes a section in libelf's own copy of the headers; libdw passes over SHT_NOBITS. */
static void retype(const wl_elf_file *file, const char *name, GElf_Word from, GElf_Word to)
{
    GElf_Shdr header;
    Elf_Scn *section = wl_elf_file_section(file, name, &header);
    if (section && header.sh_type == from) {
        header.sh_type = to;
        gelf_update_shdr(section, &header);
    }
}

/* libdeflate takes a third of the time of libelf's zlib, which for libc's debug file was the
 * largest cost of a short recording. What it cannot inflate is left for libdw to report. */
static void inflate_section(const wl_elf_file *file, const char *name)
{
    GElf_Shdr header;
    GElf_Chdr compression;
    Elf_Scn *section = wl_elf_file_section(file, name, &header);
    if (!section || !gelf_getchdr(section, &compression) ||
        compression.ch_type != ELFCOMPRESS_ZLIB ||
        compression.ch_size / MOST_DEFLATE_RATIO > header.sh_size)
        return;
    Elf_Data *data = elf_getdata(section, NULL);
    Elf_Data *raw = elf_rawdata(section, NULL);
    size_t skipped = gelf_fsize(wl_elf_file_handle(file), ELF_T_CHDR, 1, EV_CURRENT);
    g_autofree char *bytes = g_try_malloc(compression.ch_size);
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    bool is_inflated = raw && bytes && inflater &&
                       libdeflate_zlib_decompress(inflater, (const char *)raw->d_buf + skipped,
                                                  raw->d_size - skipped, bytes, compression.ch_size,
                                                  NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    if (!is_inflated)
        return;
    data->d_buf = raw->d_buf = bytes;
    data->d_size = raw->d_size = header.sh_size = compression.ch_size;
    data->d_type = ELF_T_BYTE;
    header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
    gelf_update_shdr(section, &header);
    wl_elf_file_keep(file, g_steal_pointer(&bytes));
}

static Dwarf *begin(const wl_elf_file *file)
{
    static const char *const large_sections[] = {".debug_info", ".debug_abbrev",   ".debug_line",
                                                 ".debug_str",  ".debug_rnglists", ".debug_ranges"};
    for (size_t i = 0; i < G_N_ELEMENTS(large_sections); i++)
        inflate_section(file, large_sections[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(unused_sections); i++)
        retype(file, unused_sections[i], SHT_PROGBITS, SHT_NOBITS);
    Dwarf *dwarf = dwarf_begin_elf(wl_elf_file_handle(file), DWARF_C_READ, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(unused_sections); i++)
        retype(file, unused_sections[i], SHT_NOBITS, SHT_PROGBITS);
    return dwarf;
}

/* After libdw has opened the file, this is how .debug_info is compressed if libelf could not undo
 * it, or else 0. */
static GElf_Word compression_left(const wl_elf_file *file)
{
    GElf_Shdr header;
    GElf_Chdr compression;
    Elf_Scn *section = wl_elf_file_section(file, ".debug_info", &header);
    return section && gelf_getchdr(section, &compression) ? compression.ch_type : 0;
}

static bool check_readable(Dwarf *dwarf, wl_binary_context *context, const wl_elf_file *file,
                           const char *path)
{
    const char *cause = dwarf ? "it does not decompress" : dwarf_errmsg(-1);
    GElf_Word compression = compression_left(file);
    if (dwarf && !compression)
        return true;
    if (compression == COMPRESSED_WITH_ZSTD)
        wl_context_problem(context, "dwarf-zstd",
                           "the debug information in %s is compressed with zstd, which this libelf "
                           "cannot read, so lines and inlined functions are missing; run 'objcopy "
                           "--compress-debug-sections=zlib' on it",
                           path);
    else
        wl_context_problem(context, "debug-info-damaged",
                           "cannot read the debug information in %s: %s; rebuild or reinstall it",
                           path, cause);
    return false;
}

static void attach_shared(wl_open_dwarf *opened, wl_binary_context *context,
                          const wl_elf_file *file, const char *path)
{
    const char *name = NULL;
    const void *id_bytes = NULL;
    ssize_t id_size = dwelf_dwarf_gnu_debugaltlink(opened->dwarf, &name, &id_bytes);
    if (id_size <= 0)
        return;
    g_autofree char *build_id = wl_build_id_to_text(id_bytes, (size_t)id_size);
    opened->shared_file = wl_debug_file_find_shared(context, path, name, build_id);
    if (opened->shared_file.file)
        opened->shared = begin(opened->shared_file.file);
    if (opened->shared) {
        dwarf_setalt(opened->dwarf, opened->shared);
        return;
    }
    wl_context_problem(context, "dwz-missing",
                       "%s keeps part of its debug information in %s, which is missing or from "
                       "another build, so some inlined functions are not shown; install that file",
                       path, name);
    /* Left to itself, libdw would follow the link without checking the build id. */
    dwarf_end(opened->dwarf);
    retype(file, ".gnu_debugaltlink", SHT_PROGBITS, SHT_NOBITS);
    opened->dwarf = begin(file);
}

bool wl_dwarf_open(wl_open_dwarf *opened, wl_binary_context *context, const wl_elf_file *file,
                   const char *path)
{
    opened->dwarf = begin(file);
    if (check_readable(opened->dwarf, context, file, path))
        attach_shared(opened, context, file, path);
    else
        wl_dwarf_close(opened);
    return opened->dwarf != NULL;
}

void wl_dwarf_close(wl_open_dwarf *opened)
{
    g_clear_pointer(&opened->dwarf, dwarf_end);
    g_clear_pointer(&opened->shared, dwarf_end);
    wl_debug_file_clear(&opened->shared_file);
}
