/* image.c: finds the file on this machine that holds a module's names. */
#include "resolve/image.h"

#include <sys/stat.h>

#include "capture/note.h"
#include "platform/clock.h"
#include "platform/procfs.h"

wl_image *wl_image_new(uint32_t number, const wl_module_record *module)
{
    wl_image *image = g_new0(wl_image, 1);
    image->number = number;
    image->kind = (wl_module_kind)module->kind;
    image->path = g_strdup(module->path);
    image->build_id = g_strdup(module->build_id);
    image->size_bytes = module->size_bytes;
    image->modified_ns = module->modified_ns;
    image->search_paths = g_ptr_array_new_with_free_func(g_free);
    image->offered_fd = -1;
    return image;
}

void wl_image_free(wl_image *image)
{
    g_clear_pointer(&image->binary, wl_binary_free);
    wl_fd_clear(&image->offered_fd);
    g_ptr_array_unref(image->search_paths);
    g_free(image->build_id);
    g_free(image->path);
    g_free(image);
}

/* Closes `opened`. */
static wl_elf_file *accept_same_build(const wl_image *image, int opened)
{
    g_auto(wl_fd) fd = opened;
    struct stat status;
    g_autoptr(wl_elf_file) file = wl_elf_file_new(fd, WL_ELF_MAPPED);
    if (!file || fstat(fd, &status) != 0)
        return NULL;
    bool is_same = *image->build_id ? strcmp(image->build_id, wl_elf_file_build_id(file)) == 0
                                    : (uint64_t)status.st_size == image->size_bytes &&
                                          wl_timespec_ns(status.st_mtim) == image->modified_ns;
    return is_same ? g_steal_pointer(&file) : NULL;
}

static wl_elf_file *find_file(wl_image *image, const wl_resolve_options *options)
{
    wl_elf_file *file = accept_same_build(image, image->offered_fd);
    image->offered_fd = -1;
    if (!file)
        file = accept_same_build(image, image->kind == WL_MODULE_VDSO
                                            ? wl_open_vdso()
                                            : wl_open_regular_file(image->path));
    g_autofree char *name = g_path_get_basename(image->path);
    for (const char *const *dir = options->debug.symbol_dirs; !file && dir && *dir; dir++) {
        g_autofree char *in_sysroot = g_build_filename(*dir, image->path, NULL);
        g_autofree char *by_name = g_build_filename(*dir, name, NULL);
        file = accept_same_build(image, wl_open_regular_file(in_sysroot));
        if (!file)
            file = accept_same_build(image, wl_open_regular_file(by_name));
    }
    return file;
}

static void note_missing(const wl_image *image, wl_sink notes)
{
    if (image->has_symbol_names) {
        wl_put_note(
            notes, WL_NOTE_INFO, "binary-missing",
            "Some binaries have function names but no lines, because wattline-collect reads "
            "no DWARF. Give a folder with them to --symbol-dir.");
        return;
    }
    wl_put_note(notes, WL_NOTE_WARNING, "binary-missing",
                "%s is gone, unreadable or no longer the build that ran, so nothing more can be "
                "taken from it. Give a folder with that build to --symbol-dir.",
                image->path);
}

wl_binary *wl_image_binary(wl_image *image, const wl_resolve_options *options, wl_sink notes)
{
    if (!image->was_sought && (image->kind == WL_MODULE_FILE || image->kind == WL_MODULE_VDSO)) {
        wl_elf_file *file = find_file(image, options);
        image->is_usable = file != NULL;
        if (file)
            image->binary = wl_binary_new(file, image->path, &options->debug);
        else
            note_missing(image, notes);
    }
    image->was_sought = true;
    return image->is_usable ? image->binary : NULL;
}

void wl_image_check(wl_image *image, wl_sink notes)
{
    if (image->is_usable && wl_elf_file_changed(wl_binary_file(image->binary))) {
        image->is_usable = false;
        note_missing(image, notes);
    }
}

void wl_image_tell_problems(wl_image *image, wl_sink notes)
{
    const GArray *problems = image->binary ? wl_binary_problems(image->binary) : NULL;
    for (; problems && image->problems_told < problems->len; image->problems_told++) {
        const wl_binary_problem *problem =
            &g_array_index(problems, wl_binary_problem, image->problems_told);
        wl_put_note(notes, WL_NOTE_WARNING, problem->code, "%s", problem->text);
    }
}
