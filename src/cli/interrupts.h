/* interrupts.h: the signals that end a recording, and passing them on to its command. */
#pragma once

#include "cli/witness.h"
#include "collect/target.h"

/* Holds back SIGINT and its kin for good, and returns a descriptor that reads them. */
int wl_catch_interrupts(void);

/* Waits up to `timeout_ms`, or without end if that is negative, for the command to exit. A signal
 * that was sent to us alone is passed on to it. Returns whether it has exited. */
bool wl_wait_for_command(wl_target *target, const wl_witness *witness, int interrupts,
                         int timeout_ms);
