/* debug_file.c: finds the files that hold a binary's separate debug information. */
#include "symbols/debug_file.h"

#include <elfutils/libdwelf.h>
#include <lzma.h>
#include <stdlib.h>

#include "base/fd.h"
#include "symbols/debuginfod.h"

#define SYSTEM_DEBUG_DIR "/usr/lib/debug"

typedef struct {
    wl_binary_context *context;
    const char *build_id; /* "" if there is none */
    const char *link;     /* the name in .gnu_debuglink, or NULL */
    GElf_Word link_crc;
    bool symbols_only_will_do;
    wl_debug_file best;
    bool done;
    const char *mismatch; /* a file of the right name from another build */
} debug_hunt;

void wl_debug_file_clear(wl_debug_file *found)
{
    g_clear_pointer(&found->file, wl_elf_file_free);
    g_clear_pointer(&found->path, g_free);
}

static bool has_section(const wl_elf_file *file, const char *name)
{
    GElf_Shdr header;
    return wl_elf_file_section(file, name, &header) && header.sh_type != SHT_NOBITS;
}

bool wl_has_dwarf(const wl_elf_file *file)
{
    return has_section(file, ".debug_info") || has_section(file, ".zdebug_info");
}

static bool belongs(const debug_hunt *hunt, const wl_elf_file *file)
{
    const char *build_id = wl_elf_file_build_id(file);
    if (hunt->build_id[0] && build_id[0])
        return g_str_equal(hunt->build_id, build_id);
    size_t size = 0;
    const char *bytes = hunt->link ? elf_rawfile(wl_elf_file_handle(file), &size) : NULL;
    return bytes && lzma_crc32((const uint8_t *)bytes, size, 0) == hunt->link_crc;
}

static void try_path(debug_hunt *hunt, const char *path)
{
    if (hunt->done || !path)
        return;
    g_auto(wl_fd) fd = wl_open_regular_file(path);
    g_autoptr(wl_elf_file) file = fd >= 0 ? wl_elf_file_new(fd, WL_ELF_MAPPED) : NULL;
    if (!file)
        return;
    if (!belongs(hunt, file)) {
        if (!hunt->mismatch)
            hunt->mismatch = wl_context_keep(hunt->context, path);
        return;
    }
    /* A file from dwz may hold strings alone. */
    hunt->done = wl_has_dwarf(file) || !hunt->symbols_only_will_do;
    if (hunt->done || (!hunt->best.file && has_section(file, ".symtab"))) {
        wl_debug_file_clear(&hunt->best);
        hunt->best = (wl_debug_file){g_steal_pointer(&file), g_strdup(path)};
    }
}

static void try_in(debug_hunt *hunt, const char *root, const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(root, folder, name, NULL);
    try_path(hunt, path);
}

static const char *const *symbol_dirs(const debug_hunt *hunt)
{
    static const char *const none[] = {NULL};
    return hunt->context->search.symbol_dirs ? hunt->context->search.symbol_dirs : none;
}

static void try_build_id(debug_hunt *hunt)
{
    if (strlen(hunt->build_id) <= 2)
        return;
    g_autofree char *name = g_strdup_printf("%.2s/%s.debug", hunt->build_id, hunt->build_id + 2);
    for (const char *const *dir = symbol_dirs(hunt); *dir; dir++) {
        try_in(hunt, *dir, ".build-id", name);
        try_in(hunt, *dir, "", name);
    }
    try_in(hunt, SYSTEM_DEBUG_DIR, ".build-id", name);
}

static void try_symbol_dirs(debug_hunt *hunt, const char *folder, const char *name)
{
    for (const char *const *dir = symbol_dirs(hunt); *dir; dir++) {
        try_in(hunt, *dir, folder, name);
        try_in(hunt, *dir, "", name);
    }
}

static void try_name(debug_hunt *hunt, const char *folder, const char *name)
{
    try_in(hunt, folder, "", name);
    try_in(hunt, folder, ".debug", name);
    try_symbol_dirs(hunt, folder, name);
    try_in(hunt, SYSTEM_DEBUG_DIR, folder, name);
}

static void try_debuginfod(debug_hunt *hunt)
{
    if (hunt->done || !hunt->context->search.debuginfod || !hunt->build_id[0])
        return;
    g_autofree char *path = wl_debuginfod_fetch(hunt->context, hunt->build_id);
    try_path(hunt, path);
}

wl_debug_file wl_debug_file_find(wl_binary_context *context)
{
    debug_hunt hunt = {context, wl_elf_file_build_id(context->file), .symbols_only_will_do = true};
    hunt.link = dwelf_elf_gnu_debuglink(wl_elf_file_handle(context->file), &hunt.link_crc);
    g_autofree char *folder = g_path_get_dirname(context->path);
    g_autofree char *base = g_path_get_basename(context->path);
    g_autofree char *base_debug = g_strconcat(base, ".debug", NULL);

    try_build_id(&hunt);
    if (hunt.link) {
        g_autofree char *link = g_path_get_basename(hunt.link);
        try_name(&hunt, folder, link);
    }
    try_name(&hunt, folder, base_debug);
    try_symbol_dirs(&hunt, folder, base);
    try_debuginfod(&hunt);
    if (!hunt.best.file && hunt.mismatch)
        wl_context_problem(context, "debug-file-mismatch",
                           "%s was not used for %s, because no build id or checksum shows that "
                           "they come from one build; supply the debug file of this build",
                           hunt.mismatch, context->path);
    return hunt.best;
}

wl_debug_file wl_debug_file_find_shared(wl_binary_context *context, const char *referrer,
                                        const char *name, const char *build_id)
{
    debug_hunt hunt = {context, .build_id = build_id};
    /* A relative name starts from the real file, not from its link under .build-id. */
    g_autofree char *real = realpath(referrer, NULL);
    g_autofree char *folder = g_path_get_dirname(real ? real : referrer);
    g_autofree char *base = g_path_get_basename(name);
    try_in(&hunt, g_path_is_absolute(name) ? "/" : folder, "", name);
    try_build_id(&hunt);
    try_symbol_dirs(&hunt, ".dwz", base);
    try_debuginfod(&hunt);
    return hunt.best;
}
