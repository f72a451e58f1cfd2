/* record.c: wattline record. */
#include <malloc.h>
#include <signal.h>

#include "base/error.h"
#include "cli/interrupts.h"
#include "cli/record_options.h"
#include "cli/status_line.h"
#include "collect/jit/node_flags.h"
#include "store/folder.h"
#include "store/result.h"

enum {
    EXIT_OWN_FAILURE = 125,
    EXIT_NOT_RUNNABLE = 126,
    EXIT_NOT_FOUND = 127,
    /* After Ctrl-C the command is usually on its way out, and its last words should precede ours.
     */
    PATIENCE_MS = 300,
};

static int complain(const GError *error)
{
    wl_complain(error);
    if (g_error_matches(error, WL_ERROR, WL_ERROR_COMMAND_NOT_FOUND))
        return EXIT_NOT_FOUND;
    return g_error_matches(error, WL_ERROR, WL_ERROR_COMMAND_NOT_RUNNABLE) ? EXIT_NOT_RUNNABLE
                                                                           : EXIT_OWN_FAILURE;
}

static wl_target *new_target(const wl_record_request *request, GError **error)
{
    if (request->command[0]) {
        g_autofree char *node_options =
            wl_node_options_for(request->command, &request->recording.settings);
        return wl_target_for_command(request->command, node_options, request->is_system, error);
    }
    return request->pid ? wl_target_for_process((uint32_t)request->pid, error)
                        : wl_target_for_system();
}

static void show_progress(void *line, const wl_progress *progress)
{
    wl_status_line_show(line, progress);
}

static void end_progress(void *line)
{
    wl_status_line_clear(line);
}

static void print_summary(const char *path)
{
    malloc_trim(0); /* so that the recorder's memory and the summary's do not add up */
    g_autoptr(wl_profile) profile = wl_read_profile(path, WL_PROFILE_DIGEST, NULL);
    if (!profile)
        return; /* the result went to a pipe or a device */
    g_autoptr(wl_query) query = wl_query_new();
    g_autoptr(wl_report) report = wl_run_view(&wl_views[0], profile, query, NULL);
    wl_render_options options = {wl_terminal_of(stderr), WL_NO_LIMIT};
    fputc('\n', stderr);
    wl_find_format("text", NULL)->write(report, &options, stderr, stderr);
    g_autofree char *name = wl_printable(path);
    fprintf(stderr, "\nSaved %s. Next: wattline report %s\n", name,
            wl_profile_is_about_power(profile) || !wl_profile_property(profile, WL_PROPERTY_SAMPLER)
                ? "wakeups | idle | frequency | energy | platform"
                : "hotspots | tree | callers | source | asm");
}

static void store_exit_status(const wl_target *target, wl_writer *writer)
{
    g_autoptr(wl_batch) batch = wl_batch_new(writer);
    WL_PUT(wl_batch_sink(batch), STAT,
           .stat = {WL_STAT_EXIT_STATUS, (uint64_t)target->exit_status});
    wl_batch_flush(batch);
}

/* The recording is over, well or badly, but the command goes on for as long as it likes. */
static void see_command_out(const wl_record_request *request, wl_target *target,
                            const wl_witness *witness, wl_writer *writer)
{
    if (!request->is_quiet)
        wl_tell("the recording is over; waiting for %s to exit", target->program);
    wl_wait_for_command(target, witness, request->recording.stop_fd, -1);
    store_exit_status(target, writer);
}

static int record(wl_record_request *request, const wl_machine *machine, wl_target *target,
                  wl_writer *writer)
{
    g_auto(wl_witness) witness = wl_witness_start();
    wl_status_line line = {.witness = &witness};
    wl_record_options options = request->recording;
    options.resolve.boot_id = machine->boot_id;
    options.on_progress = request->is_quiet ? NULL : show_progress;
    options.on_stop = end_progress;
    options.context = &line;
    g_autoptr(GError) error = NULL;
    bool is_recorded = wl_record_target(machine, target, &options, writer, &error);
    bool is_running = wl_target_is_running_command(target);
    if (is_running && is_recorded && request->stops_command)
        kill((pid_t)target->pid, SIGTERM);
    if (is_running && wl_wait_for_command(target, &witness, options.stop_fd, PATIENCE_MS))
        store_exit_status(target, writer);

    int failure = is_recorded ? 0 : complain(error);
    if (is_recorded && !request->is_quiet)
        print_summary(wl_writer_path(writer));
    if (wl_target_is_running_command(target))
        see_command_out(request, target, &witness, writer);
    return failure ? failure : target->exit_status;
}

int wl_command_record(const wl_command *command, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_auto(wl_record_request) request = {0};
    if (!wl_record_request_parse(&request, command, argv, &error))
        return complain(error);
    g_autoptr(wl_machine) machine = wl_machine_new(wl_machine_root(), &error);
    g_autoptr(wl_target) target = machine ? new_target(&request, &error) : NULL;
    if (!target)
        return complain(error);
    g_auto(wl_fd) interrupts = wl_catch_interrupts();
    request.recording.stop_fd = interrupts;
    g_autoptr(wl_writer) writer =
        request.output ? wl_writer_new(request.output, WL_WRITE_REPLACE, &error)
                       : wl_create_numbered_result(request.recording.analysis, &error);
    return writer ? record(&request, machine, target, writer) : complain(error);
}
