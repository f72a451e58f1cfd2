/* java_access.h: opens a JVM's memory, with the JVM's consent where Yama asks for that. */
#pragma once

#include "collect/source.h"

typedef struct wl_java_access wl_java_access;

/* Borrows both. Only a JVM that the user chose is ever asked for anything. */
wl_java_access *wl_java_access_new(wl_recording *recording, const wl_process *process,
                                   bool is_chosen);

/* False while the JVM is being asked; call it until it is true, and not after that. `memory` is
 * then the caller's descriptor, or -1, for which a note gives the cause. */
bool wl_java_access_take(wl_java_access *access, int *memory);

/* Waits for the JVM, a few seconds at most, if it is still being asked. */
void wl_java_access_free(wl_java_access *access);
