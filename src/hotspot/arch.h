/* arch.h: all that the Java walker knows about one CPU architecture. Each has a file arch_NAME.c.
 *
 * HotSpot describes only whole frames, and a sample can land while one is being built or taken
 * down. These functions read the code around the pc to tell where the caller is then. */
#pragma once

#include "hotspot/code.h"
#include "unwind/state.h"

typedef struct {
    uint8_t bytecode_register; /* the interpreter's bytecode pointer, by its DWARF number */
    uint8_t bytecode_slot;     /* and how many words below the frame pointer it is saved */
    /* What code has pushed, below its frame, for the call at or before `pc`. May be NULL. */
    uint32_t (*pushed_for_call)(const wl_java_code *code, uint64_t pc);
} wl_java_arch;

extern const wl_java_arch wl_host_java_arch;

typedef struct {
    uint64_t pc, sp, fp;
} wl_java_caller;

enum {
    WL_MOST_GUESSES = 24
};

/* Where the caller may be, likeliest first. The walker takes the first that fits. */
typedef struct {
    wl_java_caller callers[WL_MOST_GUESSES];
    size_t count;
    bool may_be_whole; /* if none fits, the frame is taken as whole */
    uint64_t method;   /* that the interpreter is entering, or 0 */
} wl_java_guesses;

static inline void wl_java_guess(wl_java_guesses *guesses, uint64_t pc, uint64_t sp, uint64_t fp)
{
    if (pc && guesses->count < WL_MOST_GUESSES)
        guesses->callers[guesses->count++] = (wl_java_caller){pc, sp, fp};
}

/* A frame as the sample left it. Unknown registers are 0. */
typedef struct {
    const wl_java_code *code;
    const wl_registers *registers;
    const wl_stack_copy *stack;
    bool was_interrupted;
    uint64_t sp, fp;
    uint32_t jvm_version;
} wl_java_scene;

static inline uint64_t wl_scene_word(const wl_java_scene *scene, uint64_t address)
{
    uint64_t value = 0;
    wl_stack_read(scene->stack, address, &value);
    return value;
}

static inline uint64_t wl_scene_register(const wl_java_scene *scene, unsigned number)
{
    uint64_t value = 0;
    wl_register_get(scene->registers, number, &value);
    return value;
}

/* Adds to `guesses`, which starts with none and with `may_be_whole` set. It is called for every
 * frame but those of compiled and interpreted methods that are making a call. */
void wl_java_arch_guess(const wl_java_scene *scene, wl_java_guesses *guesses);
