/* perf_access.h: what the kernel lets this user do with perf events, found by trying. */
#pragma once

#include <glib.h>
#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>

#include "platform/machine.h"

typedef enum {
    WL_PERF_OWN_TASKS, /* user-space time of the user's own processes */
    WL_PERF_KERNEL,    /* their time in the kernel too */
    WL_PERF_SYSTEM,    /* every process on a CPU */
} wl_perf_scope;

/* The system call; pid -1 is every task and cpu -1 every CPU. Returns -1 with errno set. */
int wl_perf_open(const struct perf_event_attr *attr, int pid, int cpu);

/* 0 if the scope is allowed, else the errno. */
int wl_perf_try_scope(const wl_machine *machine, wl_perf_scope scope);

/* Why a scope was refused with that errno, and how to get it. The caller frees both. */
void wl_perf_explain(const wl_machine *machine, wl_perf_scope scope, int cause, char **reason,
                     char **remedy);

/* Succeeds if the scope is allowed; the error starts with `goal`, as in "cannot GOAL: ...". */
bool wl_perf_require(const wl_machine *machine, wl_perf_scope scope, const char *goal,
                     GError **error);

/* Whether a hardware cycle counter can be sampled, and really counts. */
bool wl_perf_has_cycles(void);
