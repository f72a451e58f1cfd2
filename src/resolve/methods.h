/* methods.h: the lines of generated code that a capture names, so that their source is stored. */
#pragma once

#include "resolve/excerpts.h"

typedef struct wl_methods wl_methods;

wl_methods *wl_methods_new(void);
void wl_methods_free(wl_methods *methods);

void wl_methods_learn(wl_methods *methods, const wl_method_record *method);

/* Takes the chain of a wl_jit_names_record in `image`, which must stay. */
void wl_methods_learn_chain(wl_methods *methods, const wl_image *image, wl_list chain);

/* Asks for the lines learnt since the last call. It may add files to the catalog, which therefore
 * must know all that the capture holds. */
void wl_methods_want_source(wl_methods *methods, wl_catalog *catalog, wl_excerpts *excerpts);
