/* jit.h: writes what runtimes tell about their generated code into the capture.
 *
 * A runtime gives each piece of code a range of *positions* in its module, and never gives a
 * position out twice. So a frame keeps the name of its time when an address is used again. */
#pragma once

#include "collect/source.h"

typedef struct wl_jit wl_jit;

wl_jit *wl_jit_new(wl_recording *recording);
void wl_jit_free(wl_jit *jit);
wl_recording *wl_jit_recording(const wl_jit *jit);

/* The method's number. Equal methods share one. */
uint32_t wl_jit_method(wl_jit *jit, const wl_method_record *method);

/* The frame at a position, or 0 if it has yet to be added. */
uint32_t wl_jit_frame(const wl_jit *jit, const wl_module *module, uint64_t position);

/* `chain` is as in wl_jit_names_record; an empty one leaves the frame without a name. */
uint32_t wl_jit_add_frame(wl_jit *jit, wl_module *module, uint64_t position, wl_jit_kind kind,
                          wl_list chain);

/* Whether code with this many samples is worth storing now; it may be gone by the end. The bar
 * rises with what is stored, so the hottest code always gets in and the result stays small. */
bool wl_jit_wants_code(const wl_jit *jit, uint64_t samples);

/* `lines` is as in wl_code_record. */
void wl_jit_put_code(wl_jit *jit, wl_module *module, uint64_t position, uint64_t address,
                     wl_bytes bytes, wl_list lines);

/* Names an address that stored code calls. */
void wl_jit_put_symbol(wl_jit *jit, wl_module *module, uint64_t address, const char *name);

void wl_jit_put_search_path(wl_jit *jit, wl_module *module, const char *path);
