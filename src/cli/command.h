/* command.h: what the commands share: their options, their errors and their output. */
#pragma once

#include <glib.h>

#include "render/render.h"
#include "resolve/resolver.h"

enum {
    WL_EXIT_FAILURE = 1,
    WL_EXIT_USAGE = 2,
};

typedef struct wl_command wl_command;

struct wl_command {
    const char *name;
    const char *summary;
    /* argv[0] is the command's name. Returns the exit status. */
    int (*run)(const wl_command *command, char **argv);
};

int wl_command_record(const wl_command *command, char **argv);
int wl_command_report(const wl_command *command, char **argv);
int wl_command_view(const wl_command *command, char **argv);
int wl_command_export(const wl_command *command, char **argv);
int wl_command_import(const wl_command *command, char **argv);
int wl_command_doctor(const wl_command *command, char **argv);
int wl_command_list(const wl_command *command, char **argv);

typedef struct {
    const char *arguments; /* for the usage line */
    const char *epilogue;  /* may be NULL */
    /* Each array ends in G_OPTION_ENTRY_NULL. Text options are G_OPTION_ARG_FILENAME, which keeps
     * their bytes as they are in any locale. */
    const GOptionEntry *options[3];
    bool stops_at_first_word; /* the rest is another program's command line */
} wl_syntax;

/* Returns the words that are not options, or NULL. Prints the help and exits on --help. */
GStrv wl_parse_options(const wl_command *command, const wl_syntax *syntax, char **argv,
                       GError **error);

/* The folder that stands for "/" when sensors and CPUs are looked for: WATTLINE_ROOT, or else "".
 */
const char *wl_machine_root(void);

/* Prints the error, and returns the exit status for it. */
int wl_complain(const GError *error);

/* A line on stderr that starts with "wattline: ". */
void wl_tell(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* --format, --table and --limit. */
typedef struct {
    char *format;
    char *table;
    int limit;
    GOptionEntry entries[4];
} wl_output_options;

void wl_output_options_init(wl_output_options *options);
void wl_output_options_clear(wl_output_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wl_output_options, wl_output_options_clear)

/* Writes the report to stdout. */
bool wl_print_report(wl_report *report, const wl_output_options *options, GError **error);

/* Flushes stdout, and fails if any write to it did. */
bool wl_finish_output(GError **error);

/* --symbol-dir, --debuginfod, --source-dir and --source-map. */
typedef struct {
    GStrv symbol_dirs, source_dirs, source_maps;
    gboolean debuginfod;
    GOptionEntry entries[5];
} wl_search_options;

void wl_search_options_init(wl_search_options *options);
void wl_search_options_clear(wl_search_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wl_search_options, wl_search_options_clear)

/* Checks them, and lends them to `resolve`. */
bool wl_search_options_apply(const wl_search_options *options, wl_resolve_options *resolve,
                             GError **error);
