/* listed.c: follows a process that may list its generated code in a perf map or a jitdump. */
#include "collect/jit/listed_frames.h"
#include "collect/jit/listed_notes.h"
#include "collect/jit/node_flags.h"
#include "collect/jit/runtime.h"
#include "platform/clock.h"

/* A map has no times, so an address that is used again may be misnamed for as long as this. */
#define FOLLOWING_NAP_NS (20 * WL_NS_PER_MS)

enum {
    FIRST_PYTHON_WITH_TRAMPOLINES = 12,
    STACKS_WORTH_A_NOTE = 50,
    TOLERATED_SHARE_WITHOUT_LINES = 10, /* one sample in this many */
};

typedef struct {
    wl_jit *jit;
    wl_recording *recording;
    wl_process *process;
    char *module_name;
    wl_language language;
    const wl_elf_file *v8_file;
    wl_process_files files;
    wl_listing *listing;
    wl_listed_frames *frames; /* NULL until a stack passes through generated code */
    wl_node_litter *litter;   /* NULL if none is of our making */
    char *jitdump_path;
    const char *refusals[WL_LISTING_FILES];
    uint64_t updated_ns;
    uint64_t stacks;
    bool is_innermost; /* the walk in progress has met no generated code yet */
} listed;

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static wl_language language_of(const wl_module *module)
{
    const char *name = base_name(wl_module_path(module));
    if (strcmp(name, "nodejs") == 0 || g_str_has_prefix(name, "libnode.so") ||
        (g_str_has_prefix(name, "node") && !name[strspn(name, "node-0123456789")]))
        return WL_LANGUAGE_NODE;
    name += g_str_has_prefix(name, "lib") ? strlen("lib") : 0;
    bool is_python = g_str_has_prefix(name, "python3.") &&
                     strtol(name + strlen("python3."), NULL, 10) >= FIRST_PYTHON_WITH_TRAMPOLINES;
    return is_python ? WL_LANGUAGE_PYTHON : WL_LANGUAGE_OTHER;
}

/* A JIT announces its jitdump by mapping it as executable. */
static bool is_jitdump(const wl_module *module)
{
    const char *name = base_name(wl_module_path(module));
    return g_str_has_prefix(name, "jit-") && g_str_has_suffix(name, ".dump");
}

static bool may_hold_generated_code(const wl_module *module)
{
    static const char *const starts[] = {
        "[anon", "[heap]", "/memfd:", "/dev/zero", "/dev/shm/", "/anon_hugepage"};
    for (size_t i = 0; i < G_N_ELEMENTS(starts) && !wl_module_file(module); i++)
        if (g_str_has_prefix(wl_module_path(module), starts[i]))
            return true;
    return false;
}

static bool is_open(const listed *self, wl_listing_file file)
{
    return wl_listing_state_of(self->listing, file).is_open;
}

static listed *new_listed(wl_jit *jit, wl_process *process, wl_listing *parent)
{
    listed *self = g_new0(listed, 1);
    self->jit = jit;
    self->recording = wl_jit_recording(jit);
    self->process = process;
    self->files = wl_process_files_find(process->pid, MIN(self->recording->start_ns, wl_now_ns()));
    self->listing = wl_listing_new(parent);
    return self;
}

static void see_mapping(void *state, const wl_mapping_info *mapping G_GNUC_UNUSED,
                        wl_module *module)
{
    listed *self = state;
    if (self->language == WL_LANGUAGE_OTHER)
        self->language = language_of(module);
    if (language_of(module) == WL_LANGUAGE_NODE)
        self->v8_file = wl_module_file(module); /* a libnode comes after the program */
    if (!is_jitdump(module) || self->jitdump_path)
        return;
    self->jitdump_path = g_strdup(wl_module_path(module));
    int fd = wl_process_open_mapped(&self->files, self->jitdump_path,
                                    &self->refusals[WL_LISTING_JITDUMP]);
    if (fd >= 0)
        wl_listing_open(self->listing, WL_LISTING_JITDUMP, fd);
}

/* A worker that was forked before the recording runs code that only its parent has listed. */
static wl_listing *read_parents_map(uint32_t pid, const wl_mapping_info *mapping)
{
    uint32_t parent = mapping->is_new ? 0 : wl_process_forked_from(pid, mapping->start);
    if (!parent)
        return NULL;
    wl_process_files files = wl_process_files_find(parent, wl_now_ns());
    const char *refusal = NULL;
    int fd = wl_process_open_map(&files, &refusal);
    wl_process_files_clear(&files);
    if (fd < 0)
        return NULL;
    wl_listing *listing = wl_listing_new(NULL);
    wl_listing_open(listing, WL_LISTING_MAP, fd);
    wl_listing_update(listing);
    return listing;
}

static void *notice(wl_jit *jit, wl_process *process, const wl_mapping_info *mapping,
                    wl_module *module)
{
    if (language_of(module) == WL_LANGUAGE_OTHER && !is_jitdump(module) &&
        !may_hold_generated_code(module))
        return NULL;
    g_autoptr(wl_listing) inherited = read_parents_map(process->pid, mapping);
    listed *self = new_listed(jit, process, inherited);
    see_mapping(self, mapping, module);
    /* Node programs often rename their process. */
    self->module_name =
        g_strconcat(self->language == WL_LANGUAGE_NODE ? "node" : process->name, ".jit", NULL);
    const wl_target *target = self->recording->target;
    if (target->has_our_node_options && mapping->is_new && self->language == WL_LANGUAGE_NODE)
        self->litter = wl_node_litter_new(&self->files,
                                          process->pid == target->pid ? target->description : NULL);
    return self;
}

static void look_for_map(listed *self)
{
    if (is_open(self, WL_LISTING_MAP) || self->refusals[WL_LISTING_MAP])
        return;
    int fd = wl_process_open_map(&self->files, &self->refusals[WL_LISTING_MAP]);
    if (fd >= 0)
        wl_listing_open(self->listing, WL_LISTING_MAP, fd);
    /* Early, before the program comes across it. */
    if (fd >= 0 && self->litter)
        wl_node_litter_remove_logs(self->litter, &self->files);
}

static void update(listed *self)
{
    self->updated_ns = wl_now_ns();
    look_for_map(self);
    if (wl_listing_update(self->listing) && self->frames)
        wl_listed_frames_catch_up(self->frames);
}

static void *inherit(void *parent_state, wl_process *child)
{
    listed *parent = parent_state;
    if (parent->frames || parent->process->is_target)
        update(parent);
    listed *self = new_listed(parent->jit, child, parent->listing);
    self->module_name = g_strdup(parent->module_name);
    /* Node forks only to run another program. */
    if (parent->language != WL_LANGUAGE_NODE)
        self->language = parent->language;
    return self;
}

static const wl_code_site *site_at(void *state, uint64_t address, uint64_t time_ns)
{
    listed *self = state;
    const wl_mapping *mapping = wl_address_space_find(self->process->mappings, address);
    if (!mapping || !may_hold_generated_code(mapping->module))
        return NULL;
    if (time_ns > self->updated_ns)
        update(self);
    if (!self->frames)
        self->frames = wl_listed_frames_new(self->jit, self->listing, self->process->pid,
                                            self->module_name, self->v8_file);
    bool is_innermost = self->is_innermost;
    self->is_innermost = false;
    return wl_listed_frames_site(self->frames, address, time_ns, is_innermost);
}

static void see_thread(void *state, wl_thread *thread G_GNUC_UNUSED, uint64_t time_ns G_GNUC_UNUSED)
{
    listed *self = state;
    self->is_innermost = true;
    self->stacks++;
}

static uint64_t after_drain(void *state, uint64_t now_ns G_GNUC_UNUSED)
{
    listed *self = state;
    if (!self->process->is_target || self->recording->target->kind == WL_TARGET_SYSTEM)
        return WL_NO_HURRY;
    look_for_map(self); /* the process may delete it as it exits */
    return is_open(self, WL_LISTING_MAP) && !wl_settings_watch_power(self->recording->settings)
               ? FOLLOWING_NAP_NS
               : WL_NO_HURRY;
}

static void note_files(const listed *self)
{
    g_autofree char *map_path = wl_process_map_path(&self->files);
    const char *const paths[WL_LISTING_FILES] = {map_path, self->jitdump_path};
    for (wl_listing_file file = 0; file < WL_LISTING_FILES; file++)
        wl_note_listing_file(self->recording->sink, self->process, paths[file],
                             self->refusals[file], wl_listing_state_of(self->listing, file));
}

static void note_missing_names(const listed *self)
{
    wl_listed_counts counts =
        self->frames ? wl_listed_frames_counts(self->frames) : (wl_listed_counts){0};
    if (counts.without_lines * TOLERATED_SHARE_WITHOUT_LINES > counts.named)
        wl_note_no_javascript_lines(self->recording->sink);
    const wl_target *target = self->recording->target;
    bool is_attached = target->kind == WL_TARGET_PROCESS && target->pid == self->process->pid;
    bool has_listed = counts.named || is_open(self, WL_LISTING_MAP) ||
                      self->refusals[WL_LISTING_MAP] || self->jitdump_path;
    if (!has_listed && (is_attached || self->stacks >= STACKS_WORTH_A_NOTE))
        wl_note_nothing_listed(self->recording, self->language);
}

static void close_listed(void *state, uint64_t now_ns G_GNUC_UNUSED)
{
    listed *self = state;
    if (self->frames) {
        update(self);
        note_files(self);
    }
    look_for_map(self);
    if (self->process->is_target)
        note_missing_names(self);
    if (self->litter && is_open(self, WL_LISTING_MAP)) {
        wl_node_litter_remove_logs(self->litter, &self->files);
        wl_node_litter_remove_map(&self->files);
    }
    g_clear_pointer(&self->litter, wl_node_litter_free);
    g_clear_pointer(&self->frames, wl_listed_frames_free);
    wl_listing_release(self->listing);
    wl_process_files_clear(&self->files);
    g_free(self->jitdump_path);
    g_free(self->module_name);
    g_free(self);
}

const wl_runtime wl_runtime_listed = {notice,     inherit,     site_at,      NULL,
                                      see_thread, after_drain, close_listed, see_mapping};
