/* java_frames.c: gives a JVM's frames their numbers and names in the capture. */
#include "collect/jit/java_frames.h"

enum {
    MOST_INLINED = 128,
    UNKNOWN_POSITION = 0,
    MOST_STUB_BYTES = 16 << 10, /* larger ones are whole tables of stubs, mostly empty */
};

struct wl_java_frames {
    wl_jit *jit;
    wl_module *module;
    wl_java_walker walker;
};

wl_java_frames *wl_java_frames_new(wl_jit *jit, wl_module *module, wl_jvm *jvm)
{
    wl_java_frames *frames = g_new(wl_java_frames, 1);
    *frames =
        (wl_java_frames){jit, module, {jvm, wl_code_cache_new(jvm), wl_java_methods_new(jvm)}};
    return frames;
}

void wl_java_frames_free(wl_java_frames *frames)
{
    wl_java_methods_free(frames->walker.methods);
    wl_code_cache_free(frames->walker.code);
    g_free(frames);
}

static void name_level(const wl_java_frames *frames, wl_java_method *method, uint32_t bytecode,
                       uint32_t level[WL_JIT_NAMES_STRIDE])
{
    if (!method->number)
        method->number =
            wl_jit_method(frames->jit, &(wl_method_record){method->name, method->class_name,
                                                           method->file, method->first_line});
    level[0] = method->number;
    level[1] = bytecode == WL_NO_BYTECODE ? 0 : wl_java_method_line(method, bytecode);
}

/* Returns how many numbers it has put in `chain`; none if a method cannot be read. */
static size_t name_scopes(const wl_java_frames *frames, const wl_java_scope *scopes, size_t count,
                          uint32_t *chain)
{
    for (size_t i = 0; i < count; i++) {
        wl_java_method *method = wl_java_method_at(frames->walker.methods, scopes[i].method);
        if (!method)
            return 0;
        name_level(frames, method, scopes[i].bytecode_index, chain + i * WL_JIT_NAMES_STRIDE);
    }
    return count * WL_JIT_NAMES_STRIDE;
}

static uint32_t add_frame(const wl_java_frames *frames, const wl_java_frame *frame,
                          uint64_t position)
{
    uint32_t chain[MOST_INLINED * WL_JIT_NAMES_STRIDE] = {0};
    wl_list names = {chain, frame->code ? WL_JIT_NAMES_STRIDE : 0};
    wl_jit_kind kind = WL_JIT_STUB;
    if (frame->method) {
        kind = WL_JIT_INTERPRETED;
        name_level(frames, frame->method, frame->distance, chain);
    } else if (frame->code && frame->code->kind == WL_JAVA_COMPILED) {
        wl_java_scope scopes[MOST_INLINED];
        uint32_t last_distance = 0;
        size_t count = wl_java_code_scopes(frames->walker.jvm, frame->code, frame->distance, scopes,
                                           MOST_INLINED, &last_distance);
        kind = WL_JIT_COMPILED;
        names.count = name_scopes(frames, scopes, count, chain);
    } else if (frame->code) {
        const char *name =
            frame->code->kind == WL_JAVA_INTERPRETER ? "Interpreter" : frame->code->name;
        chain[0] = wl_jit_method(frames->jit, &(wl_method_record){name, "", "", 0});
    }
    return wl_jit_add_frame(frames->jit, frames->module, position, kind, names);
}

wl_walk_status wl_java_frames_step(wl_java_frames *frames, const wl_step *step, wl_java_code **code)
{
    wl_java_frame frame;
    wl_walk_status status = wl_java_step(&frames->walker, step, &frame);
    if (frame.code && frame.code->is_gone)
        frame.code = NULL; /* the search for its caller showed that it was replaced just now */
    *code = frame.code;
    if (frame.is_between_frames || (!frame.code && !step->was_interrupted))
        return status;
    uint64_t position = UNKNOWN_POSITION;
    if (frame.method || frame.code)
        position = (frame.method ? frame.method->position : frame.code->position) + frame.distance;
    uint32_t number = wl_jit_frame(frames->jit, frames->module, position);
    step->walk->frames[step->walk->count++] = number ? number : add_frame(frames, &frame, position);
    return status;
}

static void list_lines(const wl_java_frames *frames, const wl_java_code *code, GArray *lines)
{
    uint32_t before[WL_JIT_NAMES_STRIDE] = {0};
    for (uint64_t distance = 0; distance < code->bytes.size;) {
        wl_java_scope innermost;
        uint32_t last = 0;
        uint32_t entry[WL_CODE_LINES_STRIDE] = {(uint32_t)distance};
        wl_java_code_scopes(frames->walker.jvm, code, entry[0], &innermost, 1, &last);
        name_scopes(frames, &innermost, 1, entry + 1);
        if (memcmp(before, entry + 1, sizeof before) != 0)
            g_array_append_vals(lines, entry, WL_CODE_LINES_STRIDE);
        memcpy(before, entry + 1, sizeof before);
        distance = (uint64_t)last + 1;
    }
}

static void name_callee(const wl_java_frames *frames, uint64_t address)
{
    const wl_java_code *code = wl_code_cache_find(frames->walker.code, address);
    const wl_java_method *method =
        code ? wl_java_method_at(frames->walker.methods, code->blob.method) : NULL;
    if (method || (code && code->kind == WL_JAVA_STUB))
        wl_jit_put_symbol(frames->jit, frames->module, address, method ? method->name : code->name);
}

/* Without a disassembler every byte may end a call; a false find names nothing that is shown. */
static void name_callees(const wl_java_frames *frames, const wl_java_code *code)
{
    for (size_t end = WL_MAX_CALL_BYTES; end <= code->bytes.size; end++) {
        uint64_t target = 0;
        if (wl_arch_call_before(code->bytes.data + end - WL_MAX_CALL_BYTES, code->start + end,
                                &target) == WL_DIRECT_CALL &&
            (target < code->start || target >= code->end))
            name_callee(frames, target);
    }
}

void wl_java_frames_count(wl_java_frames *frames, wl_java_code *code)
{
    if (code->is_stored || !wl_jit_wants_code(frames->jit, ++code->samples) ||
        code->kind == WL_JAVA_INTERPRETER ||
        (code->kind == WL_JAVA_STUB && code->bytes.size > MOST_STUB_BYTES))
        return;
    code->is_stored = true;
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    if (code->kind == WL_JAVA_COMPILED)
        list_lines(frames, code, lines);
    wl_jit_put_code(frames->jit, frames->module, code->position, code->start, code->bytes,
                    (wl_list){(const uint32_t *)lines->data, lines->len});
    name_callees(frames, code);
}
