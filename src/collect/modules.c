/* modules.c: the binaries that processes map, and the frames seen in them. */
#include "collect/modules.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "base/fd.h"
#include "base/index.h"
#include "capture/note.h"
#include "platform/clock.h"

#define DELETED " (deleted)"

struct wl_module {
    uint32_t number; /* 0 until its record is written */
    wl_module_kind kind;
    char *path;
    char *build_id;
    struct stat status;
    wl_elf_file *file; /* NULL if it could not be opened; cfi's own */
    wl_cfi *cfi;
};

typedef struct {
    wl_code_site site;
    uint64_t offset;
    uint32_t module;
    uint32_t follower; /* the index of the site that was asked for next, the last time */
} known_site;

struct wl_modules {
    wl_sink sink;
    wl_namer *namer;
    const char *boot_id;
    GPtrArray *all;
    GHashTable *by_key; /* "identity path", or a build id alone, to wl_module */
    uint32_t numbered;
    bool has_run_out; /* of descriptors */
    wl_index *frames; /* (offset, module number) */
    GArray *sites;    /* known_site, in the order of `frames` */
    uint32_t last_site;
};

static void free_module(void *pointer)
{
    wl_module *module = pointer;
    g_clear_pointer(&module->cfi, wl_cfi_free);
    g_free(module->path);
    g_free(module->build_id);
    g_free(module);
}

wl_modules *wl_modules_new(wl_sink sink, wl_namer *namer, const char *boot_id)
{
    wl_modules *modules = g_new0(wl_modules, 1);
    modules->sink = sink;
    modules->namer = namer;
    modules->boot_id = boot_id;
    modules->all = g_ptr_array_new_with_free_func(free_module);
    modules->by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    modules->frames = wl_index_new();
    modules->sites = g_array_new(FALSE, FALSE, sizeof(known_site));
    return modules;
}

void wl_modules_free(wl_modules *modules)
{
    g_array_unref(modules->sites);
    wl_index_free(modules->frames);
    g_hash_table_unref(modules->by_key);
    g_ptr_array_unref(modules->all);
    g_free(modules);
}

/* Takes `file`, which may be NULL. */
static wl_module *add_module(wl_modules *modules, wl_module_kind kind, const char *path,
                             const char *build_id, wl_elf_file *file)
{
    wl_module *module = g_new0(wl_module, 1);
    module->kind = kind;
    module->path = g_strdup(path);
    module->build_id = g_strdup(file ? wl_elf_file_build_id(file) : build_id);
    if (file) {
        fstat(wl_elf_file_fd(file), &module->status);
        module->file = file;
        module->cfi = wl_cfi_new(file);
    }
    g_ptr_array_add(modules->all, module);
    return module;
}

wl_module *wl_modules_special(wl_modules *modules, wl_module_kind kind, const char *path)
{
    g_autofree char *key = g_strdup_printf("kind-%d %s", kind, path);
    wl_module *module = g_hash_table_lookup(modules->by_key, key);
    if (module)
        return module;
    g_auto(wl_fd) fd = kind == WL_MODULE_VDSO ? wl_open_vdso() : -1;
    module = add_module(modules, kind, path, kind == WL_MODULE_KERNEL ? modules->boot_id : "",
                        wl_elf_file_new(fd, WL_ELF_COPIED));
    g_hash_table_insert(modules->by_key, g_steal_pointer(&key), module);
    return module;
}

wl_module *wl_modules_add_jit(wl_modules *modules, const char *name)
{
    wl_module *module = add_module(modules, WL_MODULE_JIT, name, "", NULL);
    clock_gettime(CLOCK_REALTIME, &module->status.st_mtim); /* later source is not what runs */
    return module;
}

void wl_module_set_start(wl_module *module, uint64_t real_time_ns)
{
    module->status.st_mtim = wl_ns_timespec(real_time_ns);
}

/* The path may by now lead to another file than the one that was mapped. */
static wl_elf_file *open_if_same(const char *path, const wl_mapping_info *mapping)
{
    struct stat status;
    g_auto(wl_fd) fd = wl_open_regular_file(path);
    g_autoptr(wl_elf_file) file = wl_elf_file_new(fd, WL_ELF_COPIED);
    if (!file || fstat(fd, &status) != 0)
        return NULL;
    bool is_same = *mapping->build_id ? strcmp(mapping->build_id, wl_elf_file_build_id(file)) == 0
                                      : status.st_ino == mapping->inode;
    return is_same ? g_steal_pointer(&file) : NULL;
}

static wl_elf_file *open_mapped_file(uint32_t pid, const wl_mapping_info *mapping, const char *path)
{
    g_autofree char *in_its_root = g_strdup_printf("/proc/%u/root%s", pid, path);
    g_autofree char *by_range = g_strdup_printf("/proc/%u/map_files/%" PRIx64 "-%" PRIx64, pid,
                                                mapping->start, mapping->end);
    g_autofree char *executable = g_strdup_printf("/proc/%u/exe", pid);
    const char *const ways[] = {in_its_root, path, by_range, executable};
    wl_elf_file *file = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(ways) && !file; i++)
        file = open_if_same(ways[i], mapping);
    return file;
}

/* Another copy of the same build serves as well as one that is gone. */
static wl_elf_file *open_twin(const wl_modules *modules, const char *build_id)
{
    const wl_module *twin = g_hash_table_lookup(modules->by_key, build_id);
    return twin && !wl_elf_file_changed(twin->file)
               ? wl_elf_file_new(wl_elf_file_fd(twin->file), WL_ELF_COPIED)
               : NULL;
}

static void check_descriptors(wl_modules *modules)
{
    g_auto(wl_fd) spare = open("/", O_PATH | O_CLOEXEC), second = dup(spare);
    if (second >= 0 || modules->has_run_out)
        return;
    modules->has_run_out = true;
    wl_put_note(modules->sink, WL_NOTE_WARNING, "file-limit",
                "The limit on open files was reached, so some binaries have no stacks or names. "
                "Raise it with 'ulimit -n'.");
}

static wl_module *open_module(wl_modules *modules, uint32_t pid, const wl_mapping_info *mapping,
                              const char *path)
{
    g_autoptr(wl_elf_file) file = open_mapped_file(pid, mapping, path);
    if (!file)
        file = open_twin(modules, mapping->build_id);
    if (!file)
        check_descriptors(modules);
    if (!file || !*wl_elf_file_build_id(file))
        return add_module(modules, WL_MODULE_FILE, path, mapping->build_id, g_steal_pointer(&file));
    g_autofree char *key = g_strdup_printf("%s %s", wl_elf_file_build_id(file), path);
    wl_module *module = g_hash_table_lookup(modules->by_key, key);
    if (!module || !module->file) {
        module = add_module(modules, WL_MODULE_FILE, path, "", g_steal_pointer(&file));
        g_hash_table_insert(modules->by_key, g_strdup(module->build_id), module);
        g_hash_table_insert(modules->by_key, g_steal_pointer(&key), module);
    }
    return module;
}

static wl_module *file_module(wl_modules *modules, uint32_t pid, const wl_mapping_info *mapping)
{
    g_autofree char *path = g_strdup(mapping->path);
    if (g_str_has_suffix(path, DELETED))
        path[strlen(path) - strlen(DELETED)] = '\0';
    g_autofree char *key = *mapping->build_id
                               ? g_strdup_printf("%s %s", mapping->build_id, path)
                               : g_strdup_printf("inode-%" PRIu64 " %s", mapping->inode, path);
    wl_module *module = g_hash_table_lookup(modules->by_key, key);
    if (module && (!module->file || !wl_elf_file_changed(module->file)))
        return module;
    if (module)
        g_hash_table_remove(modules->by_key, key); /* rewritten in place */
    module = open_module(modules, pid, mapping, path);
    g_hash_table_insert(modules->by_key, g_steal_pointer(&key), module);
    return module;
}

wl_module *wl_modules_for_mapping(wl_modules *modules, uint32_t pid, const wl_mapping_info *mapping)
{
    /* A 32-bit process has another vdso than ours. */
    if (strcmp(mapping->path, "[vdso]") == 0 && mapping->start > UINT32_MAX)
        return wl_modules_special(modules, WL_MODULE_VDSO, mapping->path);
    if (mapping->path[0] == '/' && mapping->path[1] != '/')
        return file_module(modules, pid, mapping);
    return wl_modules_special(modules, WL_MODULE_ANONYMOUS,
                              mapping->path[0] == '[' ? mapping->path : "[anonymous]");
}

guint wl_modules_count(const wl_modules *modules)
{
    return modules->all->len;
}

bool wl_module_has_image(const wl_module *module)
{
    return module->kind == WL_MODULE_FILE || module->kind == WL_MODULE_VDSO;
}

const char *wl_module_path(const wl_module *module)
{
    return module->path;
}

const wl_elf_file *wl_module_file(const wl_module *module)
{
    return module->file;
}

uint32_t wl_modules_number(wl_modules *modules, wl_module *module)
{
    if (module->number)
        return module->number;
    module->number = ++modules->numbered;
    wl_record record = {
        .type = WL_RECORD_MODULE,
        .module = {module->kind, module->path, module->build_id, (uint64_t)module->status.st_size,
                   wl_timespec_ns(module->status.st_mtim)},
    };
    modules->sink.put(modules->sink.context, &record);
    bool is_intact = module->file && !wl_elf_file_changed(module->file);
    wl_namer_add_module(modules->namer, &record, is_intact ? wl_elf_file_fd(module->file) : -1);
    return module->number;
}

uint32_t wl_modules_known_frame(const wl_modules *modules, const wl_module *module, uint64_t offset)
{
    uint32_t index = wl_index_find(modules->frames, offset, module->number);
    return index == WL_INDEX_NONE ? 0 : index + 1;
}

static uint32_t find_or_add_site(wl_modules *modules, wl_module *module, uint64_t offset)
{
    uint32_t index = wl_index_add(modules->frames, offset, wl_modules_number(modules, module));
    if (index == modules->sites->len) {
        known_site fresh = {{.frame = index + 1}, offset, module->number, index};
        if (module->cfi)
            fresh.site.rule = wl_cfi_rule(module->cfi, offset);
        g_array_append_val(modules->sites, fresh);
        wl_record record = {.type = WL_RECORD_FRAME, .frame = {module->number, offset}};
        modules->sink.put(modules->sink.context, &record);
        wl_namer_add(modules->namer, &record);
    }
    return index;
}

static known_site *site_at(const wl_modules *modules, uint32_t index)
{
    return &g_array_index(modules->sites, known_site, index);
}

/* Most frames have the same caller as the last time, which saves a cache miss in the index. */
const wl_code_site *wl_modules_site(wl_modules *modules, wl_module *module, uint64_t offset)
{
    uint32_t index = modules->sites->len ? site_at(modules, modules->last_site)->follower : 0;
    if (!modules->sites->len || site_at(modules, index)->offset != offset ||
        site_at(modules, index)->module != module->number) {
        index = find_or_add_site(modules, module, offset);
        site_at(modules, modules->last_site)->follower = index;
    }
    modules->last_site = index;
    __builtin_prefetch(site_at(modules, site_at(modules, index)->follower));
    return &site_at(modules, index)->site;
}

bool wl_module_may_return_to(wl_module *module, uint64_t offset, int64_t callee_distance)
{
    /* Generated code cannot be checked, and JITs that keep frame pointers keep them throughout. */
    return !module->cfi || wl_cfi_may_return_to(module->cfi, offset, callee_distance);
}
