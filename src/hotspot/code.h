/* code.h: one piece of a JVM's generated code, copied out of its code cache. */
#pragma once

#include "hotspot/jvm.h"

typedef enum {
    WL_JAVA_COMPILED, /* a method, or the wrapper of a native one */
    WL_JAVA_INTERPRETER,
    WL_JAVA_STUB,
} wl_java_code_kind;

/* What tells a blob from another that later takes its place. */
typedef struct {
    uint64_t address, name, method;
    uint32_t size, compile_id;
} wl_blob_identity;

typedef struct {
    wl_java_code_kind kind;
    char *name; /* of a stub, or of a part of the interpreter */
    uint64_t start, end;
    wl_bytes bytes;
    uint64_t position;       /* of `start` */
    uint32_t frame_bytes;    /* with the return address; 0 if it is not fixed */
    uint32_t frame_complete; /* how far into the code the frame is whole */
    bool is_method_entry;    /* a part of the interpreter that starts without a frame */
    bool unwinds_exceptions; /* a part of it that makes a call after taking its frame down */
    uint64_t trampolines;    /* where a compiled method's jumps to its callees start */
    wl_blob_identity blob;
    /* A frame that is to be deoptimised returns to one of these, and keeps its real return address
     * this far above its stack pointer. */
    uint64_t deopt_handlers[2];
    uint32_t original_pc_offset;
    /* For the caller's use. */
    uint64_t samples;
    bool is_stored;
    /* Private. */
    wl_bytes pcs, scopes, metadata;
    void *copies[3];
    uint64_t checked_ns;
    bool is_gone;
} wl_java_code;

/* Reads the blob at an address. All but a compiled method come without their bytes, since they may
 * hold many pieces. NULL if there is no finished blob. */
wl_java_code *wl_java_code_read(const wl_jvm *jvm, uint64_t blob);
bool wl_java_code_read_bytes(const wl_jvm *jvm, wl_java_code *code);

/* Whether the JVM has freed it. One that has exited has not. */
bool wl_java_code_is_replaced(const wl_jvm *jvm, const wl_java_code *code);

/* Frees all that it points to. */
void wl_java_code_clear(wl_java_code *code);
void wl_java_code_free(wl_java_code *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_java_code, wl_java_code_free)

#define WL_NO_BYTECODE UINT32_MAX

/* One level of inlining. */
typedef struct {
    uint64_t method;
    uint32_t bytecode_index;
} wl_java_scope;

/* Fills `scopes` for an instruction of a compiled method, innermost first, and returns how many
 * there are: at least one. They hold up to and including the distance in `last_distance`. */
size_t wl_java_code_scopes(const wl_jvm *jvm, const wl_java_code *code, uint32_t distance,
                           wl_java_scope *scopes, size_t capacity, uint32_t *last_distance);
