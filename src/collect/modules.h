/* modules.h: the binaries that processes map, and the frames seen in them.
 *
 * A module or a frame gets its number, and its record, when a stack first passes through it. */
#pragma once

#include "capture/record.h"
#include "collect/namer.h"
#include "platform/procfs.h"
#include "unwind/unwinder.h"

typedef struct wl_modules wl_modules;
typedef struct wl_module wl_module; /* lives as long as its wl_modules */

/* New modules and frames go to the sink and to the namer. */
wl_modules *wl_modules_new(wl_sink sink, wl_namer *namer, const char *boot_id);
void wl_modules_free(wl_modules *modules);

/* The module that a mapping shows. Opens its file now, since it may soon be gone. */
wl_module *wl_modules_for_mapping(wl_modules *modules, uint32_t pid,
                                  const wl_mapping_info *mapping);

guint wl_modules_count(const wl_modules *modules);

/* The module that has no file, of that kind and path. */
wl_module *wl_modules_special(wl_modules *modules, wl_module_kind kind, const char *path);

/* A new module for one process's generated code. */
wl_module *wl_modules_add_jit(wl_modules *modules, const char *name);

/* For a JIT that ran before the recording: source that changed after this time of day is not what
 * it runs. Call it before the module has a number. */
void wl_module_set_start(wl_module *module, uint64_t real_time_ns);

/* The module's number in the capture; writes its record the first time. */
uint32_t wl_modules_number(wl_modules *modules, wl_module *module);

/* NULL if the module has no file, or that could not be opened. */
const wl_elf_file *wl_module_file(const wl_module *module);

/* Whether frames in the module are offsets into an image; if not, they are addresses. */
bool wl_module_has_image(const wl_module *module);
const char *wl_module_path(const wl_module *module);

/* The frame and the call-frame rule at a position. It lasts until the next call. */
const wl_code_site *wl_modules_site(wl_modules *modules, wl_module *module, uint64_t offset);

/* The frame at a position, or 0 if no stack has passed through it yet. */
uint32_t wl_modules_known_frame(const wl_modules *modules, const wl_module *module,
                                uint64_t offset);

/* See wl_cfi_may_return_to. */
bool wl_module_may_return_to(wl_module *module, uint64_t offset, int64_t callee_distance);
