/* walker.h: steps through the frames of a JVM's generated code, on a copy of the stack. */
#pragma once

#include "hotspot/code_cache.h"
#include "hotspot/methods.h"
#include "unwind/unwinder.h"

/* It borrows all three. */
typedef struct {
    const wl_jvm *jvm;
    wl_code_cache *code;
    wl_java_methods *methods;
} wl_java_walker;

typedef struct {
    wl_java_code *code;     /* NULL if it could not be read */
    wl_java_method *method; /* in the interpreter; NULL if it cannot be told */
    uint32_t distance;      /* into the method's bytecodes if there is one, else into the code */
    bool is_between_frames; /* in a call or a return; the instant belongs to the caller */
} wl_java_frame;

/* Describes the frame at the step's pc, whatever the status, and turns the registers into its
 * caller's. */
wl_walk_status wl_java_step(const wl_java_walker *walker, const wl_step *step,
                            wl_java_frame *frame);
