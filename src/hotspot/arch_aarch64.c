/* arch_aarch64.c: HotSpot's unfinished frames on arm64. */
#include "hotspot/arch.h"

enum {
    X22 = 22,
    X30 = 30,
};

const wl_java_arch wl_host_java_arch = {.bytecode_register = X22, .bytecode_slot = 9};

void wl_java_arch_guess(const wl_java_scene *scene, wl_java_guesses *guesses)
{
    const wl_java_code *code = scene->code;
    bool is_building = scene->registers->pc - code->start < code->frame_complete;
    if (code->kind == WL_JAVA_INTERPRETER || (code->kind == WL_JAVA_COMPILED && !is_building))
        return;
    if (scene->was_interrupted)
        wl_java_guess(guesses, wl_scene_register(scene, X30), scene->sp, scene->fp);
    if (!code->frame_bytes)
        wl_java_guess(guesses, wl_scene_word(scene, scene->fp + WL_WORD_BYTES),
                      scene->fp + WL_WORD_BYTES + WL_WORD_BYTES, wl_scene_word(scene, scene->fp));
}
