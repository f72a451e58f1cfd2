/* arch_aarch64.c: HotSpot's unfinished frames on arm64.
 *
 * Instructions have one size, so the code before the pc can be read as well as that after it. */
#include "hotspot/arch.h"

enum {
    X3 = 3,   /* the return address, while an exception is passed on */
    X12 = 12, /* the method, at the interpreter's entries */
    X13 = 13,
    X19 = 19,
    X20 = 20, /* the interpreter's expression stack */
    X22 = 22,
    LR = 30,
    INSTRUCTION_BYTES = 4,
    PAIR_BYTES = 16,
    MOST_PUSHED_PAIRS = 18,
    /* In instructions. */
    LONGEST_EPILOGUE = 10,
    LONGEST_STRAIGHT_RUN = 256,
};

#define PUSH_PAIR 0xa9bf7bfdU      /* stp fp, lr, [sp, #-16]! */
#define POP_PAIR 0xa8c17bfdU       /* ldp fp, lr, [sp], #16 */
#define MOV_FROM_SP 0x910003e0U    /* mov x0, sp; add the register's number */
#define MOV_FP_SP 0x910003fdU      /* mov fp, sp */
#define SUB_SP_X8 0xcb2863ffU      /* sub sp, sp, x8 */
#define MOV_SP_X20 0x9100029fU     /* mov sp, x20 */
#define AND_SP_X20 0x927cee9fU     /* and sp, x20, #-16 */
#define SET_FRAME_FP 0x910143fdU   /* add fp, sp, #80 */
#define SAVE_CALLER_SP 0xa90403ffU /* stp xzr, x0, [sp, #64]; the register is at bit 10 */
#define RET 0xd65f03c0U
#define NOP 0xd503201fU

/* 0, which is no instruction, outside the code. */
static uint32_t instruction_at(const wl_java_code *code, uint64_t pc, int64_t steps)
{
    return (uint32_t)wl_field(code->bytes, pc - code->start + (uint64_t)steps * INSTRUCTION_BYTES,
                              INSTRUCTION_BYTES);
}

static uint32_t near_pc(const wl_java_scene *scene, int64_t steps)
{
    return instruction_at(scene->code, scene->registers->pc, steps);
}

static int64_t steps_from_start(const wl_java_scene *scene)
{
    return (int64_t)(scene->registers->pc - scene->code->start) / INSTRUCTION_BYTES;
}

/* b, br or ret: what follows it is reached from elsewhere. */
static bool ends_run(uint32_t word)
{
    return !word || (word & 0xfc000000) == 0x14000000 || (word & 0xffbffc1f) == 0xd61f0000;
}

static bool is_call(uint32_t word)
{
    return (word & 0xfc000000) == 0x94000000 || (word & 0xfffffc1f) == 0xd63f0000;
}

/* stp fp, lr, [sp, #N] */
static bool saves_pair(uint32_t word)
{
    return word == PUSH_PAIR || (word & 0xffc07fff) == 0xa9007bfd;
}

/* What an instruction adds to the stack pointer, if that is a constant. */
static int64_t popped_bytes(uint32_t word)
{
    if ((word & 0xbf8003ff) == 0x910003ff) { /* add or sub */
        int64_t bytes = (int64_t)(word >> 10 & 0xfff) << (word >> 22 & 1) * 12;
        return word >> 30 & 1 ? -bytes : bytes;
    }
    if ((word & 0x3a8003e0) == 0x288003e0) { /* ldp or stp, writing back */
        int64_t register_bytes = 4 << (word >> 26 & 1 ? word >> 30 : word >> 31);
        return ((int32_t)(word << 10) >> 25) * register_bytes;
    }
    if ((word & 0x3b2007e0) == 0x380007e0) /* ldr or str, writing back */
        return (int32_t)(word << 11) >> 23;
    return 0;
}

/* C2 pushes a pair around calls into the JVM, and C1 around its subtype check. Since JDK 19, a nop
 * and two movk to xzr follow a call. */
static uint32_t pushed_for_call(const wl_java_code *code, uint64_t pc)
{
    int64_t steps = is_call(instruction_at(code, pc, 0));
    uint32_t word = instruction_at(code, pc, steps);
    while (steps < 4 && (word == NOP || (word & 0x7f80001f) == 0x7280001f))
        word = instruction_at(code, pc, ++steps);
    return word != POP_PAIR && popped_bytes(word) == PAIR_BYTES ? PAIR_BYTES : 0;
}

const wl_java_arch wl_host_java_arch = {
    .bytecode_register = X22, .bytecode_slot = 9, .pushed_for_call = pushed_for_call};

/* No stub calls itself, so such a link is left over from a call that it made. */
static bool has_spent_link(const wl_java_scene *scene)
{
    const wl_java_code *code = scene->code;
    return code->kind == WL_JAVA_STUB &&
           wl_scene_register(scene, LR) - code->start < code->bytes.size;
}

/* The return address and the caller's frame pointer are still, or again, in their registers. */
static void guess_linked(const wl_java_scene *scene, uint64_t caller_sp, wl_java_guesses *guesses)
{
    wl_java_guess(guesses, wl_scene_register(scene, has_spent_link(scene) ? X3 : LR), caller_sp,
                  scene->fp);
}

/* The caller's frame pointer is at this address, and the return address above it. */
static void guess_pair(const wl_java_scene *scene, uint64_t pair, wl_java_guesses *guesses)
{
    wl_java_guess(guesses, wl_scene_word(scene, pair + WL_WORD_BYTES), pair + PAIR_BYTES,
                  wl_scene_word(scene, pair));
}

/* How many instructions ago the code took its frame down; 0 if it did not just do so. */
static int64_t steps_since_exit(const wl_java_scene *scene)
{
    for (int64_t steps = 1; steps <= LONGEST_EPILOGUE; steps++) {
        uint32_t word = near_pc(scene, -steps);
        uint32_t frame_bytes = scene->code->frame_bytes;
        if (ends_run(word) || is_call(word))
            break;
        if (word == POP_PAIR || (frame_bytes && popped_bytes(word) == frame_bytes))
            return steps;
    }
    return 0;
}

/* Whether the pc is in an epilogue that has begun to move the stack pointer. */
static bool guess_epilogue(const wl_java_scene *scene, wl_java_guesses *guesses)
{
    if (near_pc(scene, 0) == POP_PAIR)
        guess_pair(scene, scene->sp, guesses);
    else if (near_pc(scene, 0) == RET || steps_since_exit(scene))
        guess_linked(scene, scene->sp, guesses);
    else
        return false;
    return true;
}

/*   sub sp, sp, N; stp fp, lr, [sp, N - 16]    or    stp fp, lr, [sp, -16]!; sub sp, sp, N - 16 */
static void guess_prologue(const wl_java_scene *scene, wl_java_guesses *guesses)
{
    uint64_t caller_sp = scene->sp;
    bool has_saved = false;
    for (int64_t steps = -MIN(steps_from_start(scene), LONGEST_STRAIGHT_RUN); steps < 0; steps++) {
        uint32_t word = near_pc(scene, steps);
        caller_sp -= (uint64_t)popped_bytes(word);
        caller_sp += word == SUB_SP_X8 ? scene->code->frame_bytes - PAIR_BYTES : 0;
        has_saved |= saves_pair(word);
    }
    if (has_saved)
        guess_pair(scene, caller_sp - PAIR_BYTES, guesses);
    else
        guess_linked(scene, caller_sp, guesses);
}

static void guess_compiled(const wl_java_scene *scene, wl_java_guesses *guesses)
{
    const wl_java_code *code = scene->code;
    uint64_t pc = scene->registers->pc;
    if (pc - code->start < code->frame_complete) {
        guess_prologue(scene, guesses);
        guesses->may_be_whole = false;
    } else if (guess_epilogue(scene, guesses)) {
        guesses->may_be_whole = false;
    } else {
        uint64_t pair = scene->sp + code->frame_bytes - PAIR_BYTES;
        guess_pair(scene, pair + pushed_for_call(code, pc), guesses);
        /* The entry from a running loop, and the slow path of a return, lie anywhere. */
        guess_linked(scene, scene->sp, guesses);
        /* Subtype checks and String.indexOf push for a while. */
        for (uint64_t pairs = 1; pairs < MOST_PUSHED_PAIRS; pairs++)
            guess_pair(scene, pair + pairs * PAIR_BYTES, guesses);
    }
}

/* The register that carries a caller's stack pointer into the interpreter. */
static unsigned caller_sp_register(const wl_java_scene *scene)
{
    return scene->jvm_version >= 20 ? X19 : X13;
}

/* An interpreted callee starts in the unused part of an interpreted caller's frame, so the caller's
 * stack pointer can be below its own. */
static uint64_t caller_sp_in(const wl_java_scene *scene, unsigned number)
{
    return MAX(wl_scene_register(scene, number), scene->sp);
}

/* Entries for intrinsics, such as Math.log, build no frame. One that makes a call ends with
 *   mov sp, caller's sp; mov xN, lr; ...; blr; br xN */
static void guess_intrinsic_entry(const wl_java_scene *scene, wl_java_guesses *guesses)
{
    guesses->may_be_whole = false;
    if (is_call(near_pc(scene, -1)) && ends_run(near_pc(scene, 0))) {
        unsigned link = near_pc(scene, 0) >> 5 & 0x1f;
        wl_java_guess(guesses, wl_scene_register(scene, link), scene->sp, scene->fp);
    } else {
        guess_linked(scene, caller_sp_in(scene, caller_sp_register(scene)), guesses);
        guess_linked(scene, scene->sp, guesses);
    }
}

/* A method ends with  mov sp, fp; ldp fp, lr, [sp], 16; and sp, x20, -16; ret.  Barriers for the
 * garbage collector pop such a pair too, but leave x20 alone. */
static void guess_method_exit(const wl_java_scene *scene, wl_java_guesses *guesses)
{
    int64_t pop = near_pc(scene, 0) == POP_PAIR ? 0 : -steps_since_exit(scene);
    bool is_exit = false;
    for (int64_t steps = 1; near_pc(scene, pop) == POP_PAIR && steps <= 3; steps++)
        is_exit |=
            near_pc(scene, pop + steps) == AND_SP_X20 || near_pc(scene, pop + steps) == MOV_SP_X20;
    if (!is_exit)
        return;
    guesses->may_be_whole = false;
    if (pop == 0)
        wl_java_guess(guesses, wl_scene_word(scene, scene->sp + WL_WORD_BYTES),
                      caller_sp_in(scene, X20), wl_scene_word(scene, scene->sp));
    else
        guess_linked(scene, caller_sp_in(scene, X20), guesses);
}

/* How many instructions after the pc this one first occurs in the code; INT64_MAX if never. */
static int64_t steps_to_first(const wl_java_scene *scene, uint32_t word)
{
    wl_bytes bytes = scene->code->bytes;
    const uint8_t *found = memmem(bytes.data, bytes.size, &word, sizeof word);
    return found ? (found - bytes.data) / INSTRUCTION_BYTES - steps_from_start(scene) : INT64_MAX;
}

/* An entry fills in the frame, and only then does
 *   add fp, sp, 80; ...; stp xzr, caller's sp, [sp, 64] */
static void guess_method_entry(const wl_java_scene *scene, wl_java_guesses *guesses)
{
    unsigned sp_register = caller_sp_register(scene);
    int64_t to_set_fp = steps_to_first(scene, SET_FRAME_FP);
    if (to_set_fp == INT64_MAX) {
        guess_intrinsic_entry(scene, guesses);
    } else if (steps_to_first(scene, SAVE_CALLER_SP | sp_register << 10) < 0) {
        guess_method_exit(scene, guesses); /* a native method's call is part of its entry */
    } else {
        guesses->may_be_whole = false;
        guesses->method = wl_scene_register(scene, X12);
        wl_java_guess(guesses, wl_scene_register(scene, LR), caller_sp_in(scene, sp_register),
                      to_set_fp < 0 ? wl_scene_word(scene, scene->fp) : scene->fp);
    }
}

/* One blob holds the adapters in both directions. That from compiled code makes a frame to patch
 * its caller, and later saves the stack pointer and moves it. */
static void guess_adapter(const wl_java_scene *scene, wl_java_guesses *guesses)
{
    uint32_t saves_sp = MOV_FROM_SP | caller_sp_register(scene);
    uint32_t word = NOP;
    for (int64_t steps = 1; steps < LONGEST_STRAIGHT_RUN; steps++) {
        word = near_pc(scene, -steps);
        if (ends_run(word) || word == POP_PAIR || word == MOV_FP_SP || word == saves_sp)
            break;
    }
    if (word == MOV_FP_SP)
        guess_pair(scene, scene->fp, guesses);
    else
        guess_linked(scene,
                     word == saves_sp ? caller_sp_in(scene, caller_sp_register(scene)) : scene->sp,
                     guesses);
}

/* Only then is the frame pointer the stub's own. Compiled code uses it as any other register. */
static bool has_entered(const wl_java_scene *scene)
{
    static const uint32_t enter[] = {PUSH_PAIR, MOV_FP_SP};
    const wl_java_code *code = scene->code;
    return memmem(code->bytes.data, MIN(scene->registers->pc - code->start, code->bytes.size),
                  enter, sizeof enter);
}

/* To make a call, a stub without a frame pushes its link register together with some other. */
static void guess_pushed_link(const wl_java_scene *scene, wl_java_guesses *guesses)
{
    for (uint64_t pair = scene->sp; pair < scene->sp + 2UL * PAIR_BYTES; pair += PAIR_BYTES)
        for (uint64_t slot = pair; slot < pair + PAIR_BYTES; slot += WL_WORD_BYTES)
            wl_java_guess(guesses, wl_scene_word(scene, slot), pair + PAIR_BYTES, scene->fp);
}

static void guess_frameless_stub(const wl_java_scene *scene, wl_java_guesses *guesses)
{
    if (has_spent_link(scene))
        guess_pushed_link(scene, guesses);
    int64_t pushed_bytes = 0;
    for (int64_t steps = 1; steps < LONGEST_STRAIGHT_RUN && !ends_run(near_pc(scene, -steps));
         steps++)
        pushed_bytes -= popped_bytes(near_pc(scene, -steps));
    guess_linked(scene, scene->sp + (uint64_t)MAX(pushed_bytes, 0), guesses);
    for (uint64_t pairs = 0; pairs < MOST_PUSHED_PAIRS; pairs++)
        guess_linked(scene, scene->sp + pairs * PAIR_BYTES, guesses);
}

static void guess_interrupted_stub(const wl_java_scene *scene, wl_java_guesses *guesses)
{
    guesses->may_be_whole = false;
    if (near_pc(scene, 0) == PUSH_PAIR) {
        guess_linked(scene, scene->sp, guesses);
    } else if (near_pc(scene, -1) == PUSH_PAIR) {
        guess_pair(scene, scene->sp, guesses);
    } else if (strstr(scene->code->name, "dapters")) {
        guess_adapter(scene, guesses);
    } else if (has_entered(scene)) {
        if (!guess_epilogue(scene, guesses))
            guess_pair(scene, scene->fp, guesses);
        guess_linked(scene, scene->sp, guesses); /* it may have more entries than one */
    } else if (scene->code->frame_bytes) {
        guess_compiled(scene, guesses); /* C2 makes some stubs */
    } else {
        guess_frameless_stub(scene, guesses);
    }
}

void wl_java_arch_guess(const wl_java_scene *scene, wl_java_guesses *guesses)
{
    const wl_java_code *code = scene->code;
    if (code->kind == WL_JAVA_COMPILED)
        guess_compiled(scene, guesses);
    else if (code->is_method_entry)
        guess_method_entry(scene, guesses);
    else if (code->kind == WL_JAVA_INTERPRETER)
        guess_method_exit(scene, guesses);
    else if (scene->was_interrupted)
        guess_interrupted_stub(scene, guesses);
    else if (has_entered(scene))
        guess_pair(scene, scene->fp, guesses);
    else if (!code->frame_bytes)
        guess_pushed_link(scene, guesses);
}
