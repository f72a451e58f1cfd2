/* walker.c: steps through the frames of a JVM's generated code.
 *
 *   compiled, of a fixed size             interpreted
 *                      caller's sp ─>
 *   return address                        return address
 *   caller's fp                    fp ─>  caller's fp
 *   ...                                   caller's sp, which an adapter may have moved
 *   ...                <─ sp              (unused here), Method*, ..., bytecode pointer */
#include "hotspot/walker.h"

#include "hotspot/arch.h"

enum {
    PAIR_BYTES = 2 * WL_WORD_BYTES,
    METHOD_SLOT = 3,
};

static uint64_t slot_below(const wl_java_scene *scene, uint64_t fp, uint64_t words)
{
    return wl_scene_word(scene, fp - words * WL_WORD_BYTES);
}

static uint64_t frame_bytes_at(const wl_java_code *code, uint64_t pc)
{
    const wl_java_arch *arch = &wl_host_java_arch;
    return code->frame_bytes + (arch->pushed_for_call ? arch->pushed_for_call(code, pc) : 0);
}

static bool is_deopt_handler(const wl_java_code *code, uint64_t pc)
{
    return pc == code->deopt_handlers[0] || pc == code->deopt_handlers[1];
}

static bool follows_call(const wl_java_code *code, uint64_t pc)
{
    uint8_t bytes[WL_MAX_CALL_BYTES] = {0};
    uint64_t distance = pc - code->start;
    uint64_t count = MIN(distance, sizeof bytes);
    uint64_t target = 0;
    memcpy(bytes + sizeof bytes - count, code->bytes.data + distance - count, count);
    return wl_arch_call_before(bytes, pc, &target) != WL_NOT_A_CALL;
}

/* The JVM's own code calls some stubs, also by a tail call, which may_return_to would refuse. So
 * that is asked only about places where an old return address could lie. */
static bool fits_native_caller(const wl_step *step, const wl_java_scene *scene,
                               wl_java_caller caller)
{
    const wl_code_provider *provider = step->provider;
    if (scene->code->kind != WL_JAVA_STUB || scene->code->frame_bytes)
        return false;
    bool is_on_top = caller.sp == scene->sp + (wl_host_arch.call_pushes ? WL_WORD_BYTES : 0);
    if (is_on_top || (!step->was_interrupted && caller.sp == scene->fp + PAIR_BYTES))
        return provider->site_at(provider->context, caller.pc - 1) != NULL;
    return provider->may_return_to(provider->context, caller.pc, scene->code->start);
}

/* The stack is littered with old return addresses, so a guess must also give the caller a frame
 * that makes sense. */
static bool fits(const wl_java_walker *walker, const wl_step *step, const wl_java_scene *scene,
                 wl_java_caller *guess)
{
    const wl_java_caller caller = *guess;
    /* An entry for an intrinsic can make a call with nothing on the stack. */
    bool uses_stack = !step->was_interrupted && !scene->code->is_method_entry;
    if (caller.sp < scene->sp + uses_stack ||
        caller.sp - step->stack->start > step->stack->bytes.size)
        return false;
    if (!wl_jvm_holds_code(walker->jvm, caller.pc))
        return fits_native_caller(step, scene, caller);
    const wl_java_code *code = wl_code_cache_find_call(walker->code, caller.pc - 1);
    if (!code || scene->code->is_gone)
        return false;
    if (code->kind == WL_JAVA_INTERPRETER)
        return code->is_method_entry ||
               (caller.fp >= caller.sp &&
                wl_java_may_be_method(walker->methods, slot_below(scene, caller.fp, METHOD_SLOT)));
    if (!follows_call(code, caller.pc) && !is_deopt_handler(code, caller.pc))
        return false;
    if (code->kind == WL_JAVA_STUB)
        return true;
    if (scene->code->kind == WL_JAVA_STUB)
        guess->sp += guess->sp % PAIR_BYTES; /* the method has pushed an argument for the stub */
    uint64_t next = 0;
    uint64_t next_sp = guess->sp + frame_bytes_at(code, caller.pc);
    return !wl_stack_read(step->stack, next_sp - WL_WORD_BYTES, &next) ||
           wl_jvm_holds_code(walker->jvm, wl_arch_strip_signature(next));
}

static wl_walk_status go_to(const wl_step *step, const wl_java_code *code, wl_java_caller caller)
{
    wl_registers *registers = step->registers;
    if (code->kind != WL_JAVA_STUB)
        registers->known = 0; /* Java methods save no registers for their callers */
    registers->pc = caller.pc;
    wl_register_set(registers, wl_host_arch.stack_pointer, caller.sp);
    wl_register_set(registers, wl_host_arch.frame_pointer, caller.fp);
    return WL_WALK_CONTINUES;
}

/* The pair is the caller's frame pointer and then the return address. */
static wl_walk_status go_by_pair(const wl_step *step, const wl_java_code *code, uint64_t pair,
                                 uint64_t caller_sp)
{
    wl_java_caller caller = {.sp = caller_sp};
    if (!wl_stack_read(step->stack, pair, &caller.fp) ||
        !wl_stack_read(step->stack, pair + WL_WORD_BYTES, &caller.pc))
        return WL_WALK_PAST_COPY;
    return go_to(step, code, caller);
}

/* The bytecode pointer is saved only for calls, so the register is the fresher if it is intact. */
static uint32_t bytecode_index(const wl_java_scene *scene, const wl_java_method *method)
{
    const uint64_t pointers[] = {wl_scene_register(scene, wl_host_java_arch.bytecode_register),
                                 slot_below(scene, scene->fp, wl_host_java_arch.bytecode_slot)};
    for (size_t i = 0; i < G_N_ELEMENTS(pointers); i++)
        if (pointers[i] - method->bytecodes < method->bytecode_count)
            return (uint32_t)(pointers[i] - method->bytecodes);
    return 0;
}

static wl_walk_status leave_interpreted(const wl_java_walker *walker, const wl_step *step,
                                        const wl_java_scene *scene, wl_java_frame *frame)
{
    if (scene->fp < scene->sp || scene->fp - scene->sp > UINT16_MAX * PAIR_BYTES)
        return WL_WALK_BAD_FRAME;
    uint64_t method = 0;
    if (!wl_stack_read(step->stack, scene->fp - (uint64_t)METHOD_SLOT * WL_WORD_BYTES, &method))
        return WL_WALK_PAST_COPY;
    frame->method = wl_java_method_at(walker->methods, method);
    if (!frame->method)
        return WL_WALK_BAD_FRAME;
    frame->distance = bytecode_index(scene, frame->method);
    /* On arm64 a frame starts in the unused part of an interpreted caller's, above its sp. */
    uint64_t caller_sp = MAX(slot_below(scene, scene->fp, 1), scene->fp + PAIR_BYTES);
    return go_by_pair(step, scene->code, scene->fp, caller_sp);
}

static wl_walk_status leave_whole(const wl_java_walker *walker, const wl_step *step,
                                  const wl_java_scene *scene, wl_java_frame *frame)
{
    const wl_java_code *code = scene->code;
    if (code->kind == WL_JAVA_INTERPRETER)
        return leave_interpreted(walker, step, scene, frame);
    if (code->frame_bytes < PAIR_BYTES)
        return WL_WALK_NO_RULES;
    uint64_t caller_sp = scene->sp + frame_bytes_at(code, scene->registers->pc);
    return go_by_pair(step, code, caller_sp - PAIR_BYTES, caller_sp);
}

static bool is_in_own_trampoline(const wl_java_scene *scene, wl_java_caller caller)
{
    const wl_java_code *code = scene->code;
    return code->kind == WL_JAVA_COMPILED && scene->registers->pc >= code->trampolines &&
           caller.pc > code->start && caller.pc <= code->end;
}

static wl_walk_status leave_unsure(const wl_java_walker *walker, const wl_step *step,
                                   const wl_java_scene *scene, wl_java_frame *frame)
{
    wl_java_guesses guesses = {.may_be_whole = true};
    wl_java_arch_guess(scene, &guesses);
    if (guesses.method && (frame->method = wl_java_method_at(walker->methods, guesses.method)))
        frame->distance = 0;
    for (size_t i = 0; i < guesses.count; i++) {
        guesses.callers[i].pc = wl_arch_strip_signature(guesses.callers[i].pc);
        if (!fits(walker, step, scene, &guesses.callers[i]))
            continue;
        frame->is_between_frames = scene->code->kind == WL_JAVA_INTERPRETER
                                       ? !frame->method
                                       : is_in_own_trampoline(scene, guesses.callers[i]);
        return go_to(step, scene->code, guesses.callers[i]);
    }
    return guesses.may_be_whole ? leave_whole(walker, step, scene, frame) : WL_WALK_NO_RULES;
}

/* The call that a frame is really in, or 0 if its return address is not one. */
static uint64_t real_return_address(const wl_java_scene *scene)
{
    const wl_java_code *code = scene->code;
    uint64_t pc = scene->registers->pc;
    if (code->kind == WL_JAVA_COMPILED && is_deopt_handler(code, pc))
        pc = wl_scene_word(scene, scene->sp + code->original_pc_offset);
    /* A virtual thread's older frames stay on the heap, behind a stub that nothing called. */
    bool is_barrier = code->kind == WL_JAVA_STUB && !code->frame_bytes && !follows_call(code, pc);
    return pc > code->start && pc <= code->end && !is_barrier ? pc : 0;
}

wl_walk_status wl_java_step(const wl_java_walker *walker, const wl_step *step, wl_java_frame *frame)
{
    uint64_t pc = step->registers->pc;
    wl_java_code *code = step->was_interrupted ? wl_code_cache_find(walker->code, pc)
                                               : wl_code_cache_find_call(walker->code, pc - 1);
    *frame = (wl_java_frame){.code = code};
    if (!code)
        return WL_WALK_BAD_FRAME;
    wl_java_scene scene = {code, step->registers, step->stack,
                           .was_interrupted = step->was_interrupted,
                           .jvm_version = walker->jvm->version};
    scene.sp = wl_scene_register(&scene, wl_host_arch.stack_pointer);
    scene.fp = wl_scene_register(&scene, wl_host_arch.frame_pointer);
    if (!step->was_interrupted && !(pc = real_return_address(&scene))) {
        frame->code = NULL;
        return WL_WALK_NO_RULES;
    }
    frame->distance = (uint32_t)(pc - !step->was_interrupted - code->start);
    bool is_sure = !step->was_interrupted && code->kind != WL_JAVA_STUB && !code->is_method_entry &&
                   !code->unwinds_exceptions;
    return is_sure ? leave_whole(walker, step, &scene, frame)
                   : leave_unsure(walker, step, &scene, frame);
}
