/* meters.h: finds the machine's energy meters. */
#pragma once

#include "platform/machine.h"
#include "platform/meters/meter.h"

typedef struct {
    const wl_machine *machine;
    GPtrArray *meters; /* wl_meter; read them all, in this order */
    /* Why the first meter that could not be opened was refused, and what to do; else NULL. */
    char *refusal, *remedy;
} wl_meters;

/* Borrows the machine. It wakes no device. */
wl_meters *wl_meters_find(const wl_machine *machine);
void wl_meters_free(wl_meters *found);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_meters, wl_meters_free)

/* The kernel's energy model as the text of a power model's key file, or NULL if there is none in
 * real units. The caller frees it. */
char *wl_kernel_energy_model(const char *root);
