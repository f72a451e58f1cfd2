/* load_code.c: takes the records about code: modules, frames, stacks, names, source, bytes. */
#include "profile/loader.h"

/* What a frame is called until it has names, by the kind of its module. */
static const char *const unnamed[] = {
    [WL_MODULE_CUT] = "[incomplete stack]",
    [WL_MODULE_HIDDEN_KERNEL] = "[hidden kernel time]",
    [WL_MODULE_UNSAMPLED] = "[unsampled]",
};

static uint32_t line_or_none(uint64_t line)
{
    return line ? wl_loader_value(line) : WL_NO_VALUE;
}

bool wl_load_module(wl_profile *profile, const wl_record *record)
{
    const wl_module_record *module = &record->module;
    g_autofree char *name = g_path_get_basename(module->path);
    wl_profile_module loaded = {
        .kind = module->kind < G_N_ELEMENTS(unnamed) ? module->kind : WL_MODULE_ANONYMOUS,
        .path = wl_profile_intern(profile, module->path),
        .name = module->kind == WL_MODULE_CUT ? WL_NO_VALUE : wl_profile_intern(profile, name),
    };
    g_array_append_val(profile->modules, loaded);
    return true;
}

bool wl_load_frame(wl_profile *profile, const wl_record *record)
{
    if (record->frame.module - 1 >= profile->modules->len - 1)
        return false;
    wl_frame frame = {record->frame.offset, (uint32_t)record->frame.module, profile->locations->len,
                      .location_count = 1};
    const char *name = unnamed[wl_module_at(profile, frame.module)->kind];
    wl_location location = *wl_location_at(profile, 0);
    location.frame = profile->frames->len;
    location.function = wl_profile_intern(profile, name ? name : WL_UNKNOWN_FUNCTION);
    g_array_append_val(profile->locations, location);
    g_array_append_val(profile->frames, frame);
    return true;
}

bool wl_load_stack(wl_profile *profile, const wl_record *record)
{
    if (record->stack.parent >= profile->stacks->len)
        return false;
    uint32_t parent = (uint32_t)record->stack.parent;
    for (size_t i = 0; i < record->stack.frames.count; i++) {
        uint32_t frame = record->stack.frames.items[i];
        if (frame - 1 >= profile->frames->len - 1)
            return false;
        wl_stack_node node = {parent, frame,
                              parent ? wl_stack_at(profile, parent)->root_module
                                     : wl_frame_at(profile, frame)->module};
        parent = profile->stacks->len;
        g_array_append_val(profile->stacks, node);
    }
    return true;
}

bool wl_load_function(wl_profile *profile, const wl_record *record)
{
    wl_loaded_function function = {.name = wl_profile_intern(profile, record->function.name),
                                   .line = line_or_none(record->function.line),
                                   .class_name = WL_NO_VALUE,
                                   .is_placeholder = record->function.is_placeholder};
    if (!wl_loader_text(profile->loader->files, record->function.file, &function.file))
        return false;
    g_array_append_val(profile->loader->functions, function);
    return true;
}

static void place_in(const wl_loaded_function *function, uint32_t line, wl_location *location)
{
    location->function = function->name;
    location->class_name = function->class_name;
    location->line = line_or_none(line);
    location->declared_line = function->file == location->file ? function->line : WL_NO_VALUE;
    location->declared_file = function->file;
    location->has_real_name = !function->is_placeholder;
}

static bool read_level(const wl_profile_loader *loader, const uint32_t *level,
                       wl_location *location)
{
    if (level[0] - 1 >= loader->functions->len - 1 ||
        !wl_loader_text(loader->files, level[1], &location->file))
        return false;
    place_in(&g_array_index(loader->functions, wl_loaded_function, level[0]), level[2], location);
    return true;
}

/* Gives a frame the locations from `first` on. */
static wl_frame *set_chain(wl_profile *profile, uint64_t number, uint32_t first)
{
    wl_frame *frame = &g_array_index(profile->frames, wl_frame, number);
    frame->has_names_record = true;
    if (first < profile->locations->len) {
        frame->first_location = first;
        frame->location_count = profile->locations->len - first;
    }
    return frame;
}

bool wl_load_names(wl_profile *profile, const wl_record *record)
{
    const wl_names_record *names = &record->names;
    if (names->frame - 1 >= profile->frames->len - 1)
        return false;
    uint32_t count = (uint32_t)(names->chain.count / WL_NAMES_STRIDE);
    uint32_t first = profile->locations->len;
    for (size_t i = 0; i < count; i++) {
        wl_location location = {.frame = (uint32_t)names->frame};
        if (!read_level(profile->loader, names->chain.items + i * WL_NAMES_STRIDE, &location))
            return false;
        g_array_append_val(profile->locations, location);
    }
    set_chain(profile, names->frame, first);
    return true;
}

static uint32_t text_or_none(wl_profile *profile, const char *text)
{
    return *text ? wl_profile_intern(profile, text) : WL_NO_VALUE;
}

bool wl_load_method(wl_profile *profile, const wl_record *record)
{
    const wl_method_record *stored = &record->method;
    wl_loaded_function method = {.name = wl_profile_intern(profile, stored->name),
                                 .file = text_or_none(profile, stored->file),
                                 .line = line_or_none(stored->line),
                                 .class_name = text_or_none(profile, stored->class_name)};
    g_array_append_val(profile->loader->methods, method);
    return true;
}

static const wl_loaded_function *method_at(const wl_profile *profile, uint32_t number)
{
    const GArray *methods = profile->loader->methods;
    return number - 1 < methods->len - 1 ? &g_array_index(methods, wl_loaded_function, number)
                                         : NULL;
}

bool wl_load_jit_names(wl_profile *profile, const wl_record *record)
{
    const wl_jit_names_record *names = &record->jit_names;
    if (names->frame - 1 >= profile->frames->len - 1)
        return false;
    uint32_t first = profile->locations->len;
    for (size_t at = 0; at + WL_JIT_NAMES_STRIDE <= names->chain.count; at += WL_JIT_NAMES_STRIDE) {
        const wl_loaded_function *method = method_at(profile, names->chain.items[at]);
        if (!method)
            return false;
        wl_location location = {.frame = (uint32_t)names->frame, .file = method->file};
        place_in(method, names->chain.items[at + 1], &location);
        g_array_append_val(profile->locations, location);
    }
    set_chain(profile, names->frame, first)->jit_kind = (uint8_t)MIN(names->kind, WL_JIT_STUB);
    return true;
}

bool wl_load_source(wl_profile *profile, const wl_record *record)
{
    wl_excerpt excerpt = {.module = (uint32_t)record->source.module,
                          .first_line = (uint32_t)record->source.first_line,
                          .is_newer_than_binary = record->source.is_newer_than_binary};
    if (record->source.first_line > INT32_MAX ||
        !wl_loader_text(profile->loader->files, record->source.file, &excerpt.file))
        return false;
    excerpt.lines = g_strsplit(record->source.text, "\n", -1);
    excerpt.line_count = MAX(g_strv_length(excerpt.lines), 1) - 1;
    g_array_append_val(profile->excerpts, excerpt);
    return true;
}

bool wl_load_code(wl_profile *profile, const wl_record *record)
{
    const wl_code_record *stored = &record->code;
    if (stored->module >= profile->modules->len)
        return false;
    bool is_generated = wl_module_at(profile, (uint32_t)stored->module)->kind == WL_MODULE_JIT;
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(wl_code_line));
    for (size_t at = 0; at + WL_CODE_LINES_STRIDE <= stored->lines.count;
         at += WL_CODE_LINES_STRIDE) {
        const uint32_t *entry = stored->lines.items + at;
        wl_code_line line = {.distance = entry[0], .line = line_or_none(entry[2])};
        const wl_loaded_function *method = method_at(profile, entry[1]);
        if (is_generated)
            line.file = method ? method->file : WL_NO_VALUE;
        else if (!wl_loader_text(profile->loader->files, entry[1], &line.file))
            return false;
        g_array_append_val(lines, line);
    }
    wl_code code = {(uint32_t)stored->module,
                    (uint16_t)stored->elf_machine,
                    stored->offset,
                    stored->address,
                    g_bytes_new(stored->bytes.data, stored->bytes.size),
                    g_steal_pointer(&lines)};
    g_array_append_val(profile->codes, code);
    return true;
}

bool wl_load_symbol(wl_profile *profile, const wl_record *record)
{
    uint32_t name = wl_profile_intern(profile, record->symbol.name);
    if (wl_index_is_new(profile->symbols, record->symbol.address, (uint32_t)record->symbol.module))
        g_array_append_val(profile->symbol_names, name);
    return true;
}
