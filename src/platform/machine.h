/* machine.h: what this machine is: its CPUs, its kernel and the PMU of each CPU. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    WL_MAX_CPUS = 8192 /* the kernel's own limit */
};

typedef struct {
    uint32_t number;
    /* On a machine with more than one kind of core, the perf type of this CPU's PMU; else 0. */
    uint32_t pmu_type;
} wl_cpu;

typedef struct {
    char *root;   /* see sysfs.h */
    GArray *cpus; /* wl_cpu: those online, in order; never empty */
    guint offline_cpus;
    char *arch;
    char *kernel;
    char *cpu_model; /* "" if unknown */
    char *boot_id;   /* "" if unknown */
} wl_machine;

wl_machine *wl_machine_new(const char *root, GError **error);
void wl_machine_free(wl_machine *machine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_machine, wl_machine_free)

static inline const wl_cpu *wl_machine_cpu(const wl_machine *machine, guint index)
{
    return &g_array_index(machine->cpus, wl_cpu, index);
}

/* The numbers (uint32_t) of the CPUs that are online now, in order; empty if unknown. */
GArray *wl_online_cpus(const char *root);

/* Tells this boot from all others; "" if unknown. The caller frees it. */
char *wl_boot_id(const char *root);

/* Parses a list such as "0-3,8" into its numbers (uint32_t). NULL or malformed text gives none. */
GArray *wl_parse_cpu_list(const char *text);
