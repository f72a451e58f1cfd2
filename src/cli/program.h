/* program.h: a program as a table of commands. */
#pragma once

#include "cli/command.h"

typedef struct {
    const char *name;
    const char *purpose; /* follows the name, to make a sentence */
    const wl_command *commands;
    size_t command_count;
    const char *first_steps; /* indented lines */
} wl_program;

/* Runs the command that argv names, or prints the help or the version. Returns the exit status. */
int wl_program_run(const wl_program *program, int argc, char **argv);

/* The summaries of the commands that both programs have. */
#define WL_RECORD_SUMMARY "profile a command, a running process or the whole system"
#define WL_DOCTOR_SUMMARY "show what this machine allows, and how to get more"
#define WL_LIST_SUMMARY "list analyses, knobs, events, views or results"
