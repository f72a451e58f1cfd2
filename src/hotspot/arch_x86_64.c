/* arch_x86_64.c: HotSpot's unfinished frames on x86-64. */
#include "hotspot/arch.h"

enum {
    RAX = 0,
    RBX = 3,
    R13 = 13,
    FRAME_ALIGNMENT = 16,
    MOST_PUSHED_WORDS = 12,
};

const wl_java_arch wl_host_java_arch = {.bytecode_register = R13, .bytecode_slot = 8};

#define PUSH_RAX "\x50"
#define PUSH_RBP "\x55"
#define POP_RBP "\x5d"
#define POP_R13 "\x41\x5d"
#define MOV_RBP_RSP "\x48\x8b\xec"
#define LEAVE "\xc9"
#define RET "\xc3"
#define SUB_RSP_SMALL "\x48\x83\xec"
#define SUB_RSP_LARGE "\x48\x81\xec"

static bool has_bytes(const wl_java_scene *scene, int64_t from_pc, const char *wanted)
{
    const wl_java_code *code = scene->code;
    uint64_t at = scene->registers->pc - code->start + (uint64_t)from_pc;
    return at < code->bytes.size && strlen(wanted) <= code->bytes.size - at &&
           memcmp(code->bytes.data + at, wanted, strlen(wanted)) == 0;
}

static bool is_at(const wl_java_scene *scene, const char *instruction)
{
    return has_bytes(scene, 0, instruction);
}

static bool is_after(const wl_java_scene *scene, const char *instruction)
{
    return has_bytes(scene, -(int64_t)strlen(instruction), instruction);
}

/* The return address is this many words up the stack, and the frame pointer is the caller's. */
static void guess_pushed(const wl_java_scene *scene, unsigned words, wl_java_guesses *guesses)
{
    uint64_t slot = scene->sp + (uint64_t)words * WL_WORD_BYTES;
    wl_java_guess(guesses, wl_scene_word(scene, slot), slot + WL_WORD_BYTES, scene->fp);
}

/* The caller's frame pointer is at this address, and the return address above it. */
static void guess_pair(const wl_java_scene *scene, uint64_t pair, wl_java_guesses *guesses)
{
    wl_java_guess(guesses, wl_scene_word(scene, pair + WL_WORD_BYTES), pair + FRAME_ALIGNMENT,
                  wl_scene_word(scene, pair));
}

/*   push rbp; [mov rbp, rsp;] sub rsp, N    or    sub rsp, N + 8; mov [rsp + N], rbp
 *   ...
 *   add rsp, N; pop rbp; (safepoint poll); ret
 *
 * A whole frame is aligned, and a bare return address is not. */
static void guess_compiled(const wl_java_scene *scene, wl_java_guesses *guesses)
{
    const wl_java_code *code = scene->code;
    bool is_growing = is_at(scene, SUB_RSP_SMALL) || is_at(scene, SUB_RSP_LARGE);
    if (scene->sp % FRAME_ALIGNMENT) {
        guess_pushed(scene, 0, guesses);
        /* The body pushes a word now and then. */
        guess_pair(scene, scene->sp + code->frame_bytes - WL_WORD_BYTES, guesses);
    } else if (is_at(scene, POP_RBP) || (is_after(scene, PUSH_RBP) && is_at(scene, MOV_RBP_RSP)) ||
               (is_growing && (is_after(scene, PUSH_RBP) || is_after(scene, MOV_RBP_RSP)))) {
        guess_pair(scene, scene->sp, guesses);
    } else if (scene->registers->pc - code->start < code->frame_complete &&
               (is_at(scene, "\x48\x89\x6c\x24") || is_at(scene, "\x48\x89\xac\x24"))) {
        guess_pushed(scene, code->frame_bytes / WL_WORD_BYTES - 1, guesses); /* rbp is not saved */
    }
}

/* Adapters and the interpreter's entries take the return address into rax while they move the
 * arguments. r13 then holds the stack pointer of a compiled caller. */
static void guess_while_moving_arguments(const wl_java_scene *scene, wl_java_guesses *guesses)
{
    const uint64_t pcs[] = {wl_scene_word(scene, scene->sp), wl_scene_register(scene, RAX)};
    for (size_t i = 0; i < G_N_ELEMENTS(pcs); i++) {
        wl_java_guess(guesses, pcs[i], wl_scene_register(scene, R13), scene->fp);
        wl_java_guess(guesses, pcs[i], scene->sp + (i == 0 ? WL_WORD_BYTES : 0), scene->fp);
    }
}

/* rbx holds the method, from the entry until  push rax; push rbp; mov rbp, rsp; push r13; ...  has
 * built the frame. Entries for intrinsics, such as Math.log, build none. */
static void guess_method_entry(const wl_java_scene *scene, wl_java_guesses *guesses)
{
    static const char landmark[] = PUSH_RAX PUSH_RBP MOV_RBP_RSP;
    const wl_java_code *code = scene->code;
    const uint8_t *found = memmem(code->bytes.data, code->bytes.size, landmark, strlen(landmark));
    uint64_t distance = scene->registers->pc - code->start;
    uint64_t built = found ? (uint64_t)(found - code->bytes.data) + strlen(landmark) : UINT64_MAX;
    uint64_t fixed_bytes = (uint64_t)wl_host_java_arch.bytecode_slot * WL_WORD_BYTES;
    if (distance >= built && (scene->fp < scene->sp || scene->fp - scene->sp >= fixed_bytes))
        return;
    guesses->may_be_whole = false;
    guesses->method = found ? wl_scene_register(scene, RBX) : 0;
    uint64_t caller_sp = wl_scene_register(scene, R13);
    if (distance >= built) {
        wl_java_guess(guesses, wl_scene_word(scene, scene->fp + WL_WORD_BYTES),
                      scene->sp < scene->fp ? wl_scene_word(scene, scene->fp - WL_WORD_BYTES)
                                            : caller_sp,
                      wl_scene_word(scene, scene->fp));
    } else if (found && is_at(scene, MOV_RBP_RSP)) {
        wl_java_guess(guesses, wl_scene_word(scene, scene->sp + WL_WORD_BYTES), caller_sp,
                      scene->fp);
    } else {
        guess_while_moving_arguments(scene, guesses);
        for (uint64_t words = 1; !found && words < MOST_PUSHED_WORDS; words++)
            wl_java_guess(guesses, wl_scene_word(scene, scene->sp + words * WL_WORD_BYTES),
                          caller_sp, scene->fp);
    }
}

/* A method ends with  leave; pop r13; mov rsp, rbx; jmp r13.  At other times r13 points to
 * bytecodes, which do not pass for a return address. */
static void guess_method_exit(const wl_java_scene *scene, wl_java_guesses *guesses)
{
    bool has_just_left = is_after(scene, LEAVE) && is_at(scene, POP_R13);
    wl_java_guess(guesses,
                  has_just_left ? wl_scene_word(scene, scene->sp) : wl_scene_register(scene, R13),
                  wl_scene_register(scene, RBX), scene->fp);
}

/* With the frame gone, it pushes the exception and the return address, and asks for the handler. */
static void guess_rethrow(const wl_java_scene *scene, wl_java_guesses *guesses)
{
    for (uint64_t slot = scene->sp; slot <= scene->sp + WL_WORD_BYTES; slot += WL_WORD_BYTES)
        wl_java_guess(guesses, wl_scene_word(scene, slot), slot + FRAME_ALIGNMENT, scene->fp);
}

static bool starts_with_frame(const wl_java_code *code)
{
    enum {
        MOST_PADDING = 64
    };
    static const char enter[] = PUSH_RBP MOV_RBP_RSP;
    return memmem(code->bytes.data, MIN(code->bytes.size, MOST_PADDING), enter, strlen(enter));
}

/* When an adapter calls the JVM, to patch its caller, r13 holds the stack pointer of its entry. */
static void guess_adapter(const wl_java_scene *scene, wl_java_guesses *guesses)
{
    uint64_t entry_sp = wl_scene_register(scene, R13);
    if (scene->was_interrupted)
        guess_while_moving_arguments(scene, guesses);
    wl_java_guess(guesses, wl_scene_word(scene, entry_sp), entry_sp + WL_WORD_BYTES, scene->fp);
}

static void guess_stub(const wl_java_scene *scene, wl_java_guesses *guesses)
{
    const wl_java_code *code = scene->code;
    if (scene->was_interrupted && (is_at(scene, RET) || is_at(scene, PUSH_RBP MOV_RBP_RSP)))
        guess_pushed(scene, 0, guesses);
    if (scene->was_interrupted && is_after(scene, PUSH_RBP) && is_at(scene, MOV_RBP_RSP))
        guess_pair(scene, scene->sp, guesses);
    if (code->frame_bytes && !scene->was_interrupted)
        return;
    if (code->frame_bytes)
        guess_pair(scene, scene->sp + code->frame_bytes - FRAME_ALIGNMENT, guesses);
    /* This one keeps a word between its frame and its return address. */
    if (g_str_has_suffix(code->name, "method_entry_barrier"))
        wl_java_guess(guesses, wl_scene_word(scene, scene->fp + FRAME_ALIGNMENT),
                      scene->fp + FRAME_ALIGNMENT + WL_WORD_BYTES, wl_scene_word(scene, scene->fp));
    else if (starts_with_frame(code))
        guess_pair(scene, scene->fp, guesses);
    if (strstr(code->name, "dapters"))
        guess_adapter(scene, guesses);
    /* Its callers push two arguments, beyond their frames. */
    unsigned arguments = strstr(code->name, "slow_subtype_check") ? 2 : 0;
    for (unsigned words = 0; words < MOST_PUSHED_WORDS; words++)
        guess_pushed(scene, words, guesses);
    for (size_t i = 0; i < guesses->count; i++)
        guesses->callers[i].sp += (uint64_t)arguments * WL_WORD_BYTES;
    guesses->may_be_whole = false;
}

void wl_java_arch_guess(const wl_java_scene *scene, wl_java_guesses *guesses)
{
    if (scene->code->kind == WL_JAVA_COMPILED)
        guess_compiled(scene, guesses);
    else if (scene->code->kind == WL_JAVA_STUB)
        guess_stub(scene, guesses);
    else if (scene->code->is_method_entry)
        guess_method_entry(scene, guesses);
    else if (scene->code->unwinds_exceptions)
        guess_rethrow(scene, guesses);
    else
        guess_method_exit(scene, guesses);
}
