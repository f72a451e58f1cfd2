/* cfi.h: one binary's call-frame rules, taken from libdw and packed into a few bytes each. */
#pragma once

#include "platform/elf_file.h"
#include "unwind/rule.h"

typedef struct wl_cfi wl_cfi;

/* Takes `file`. Reads no rules until one is asked for. */
wl_cfi *wl_cfi_new(wl_elf_file *file);
void wl_cfi_free(wl_cfi *cfi);

/* The rule at a file offset. This is slow, so keep the result. */
wl_rule wl_cfi_rule(wl_cfi *cfi, uint64_t offset);

/* Checks a guessed return address, as a file offset: does a call end there that may have led to
 * code without rules? `callee_distance` is that code's address minus the return address. */
bool wl_cfi_may_return_to(wl_cfi *cfi, uint64_t offset, int64_t callee_distance);
