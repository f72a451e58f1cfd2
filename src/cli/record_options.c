/* record_options.c: the command line of wattline record. */
#include "cli/record_options.h"

#include "base/error.h"
#include "collect/analyses.h"

#define MOST_SECONDS 1e9

static const char epilogue[] =
    "The command's input and output are left alone, and its exit status becomes ours.\n"
    "Ctrl-C ends the recording. 'wattline list analyses' and 'wattline list knobs' show\n"
    "what -a and -k take.\n\n"
    "Examples:\n"
    "  wattline record -- ./app ARG...\n"
    "  wattline record -p 1234 -d 10\n"
    "  sudo wattline record -a energy --system -s 5 -d 30";

typedef struct {
    GStrv knobs;
    char *rate, *delay, *duration, *pid;
    gboolean no_source;
} typed_values;

static void clear_typed_values(typed_values *typed)
{
    g_strfreev(typed->knobs);
    g_free(typed->rate);
    g_free(typed->delay);
    g_free(typed->duration);
    g_free(typed->pid);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(typed_values, clear_typed_values)

static bool parse_number(const char *option, const char *text, double least, double most,
                         const char *meaning, double *value, GError **error)
{
    char *end = NULL;
    if (!text)
        return true;
    *value = g_ascii_strtod(text, &end);
    return (end != text && !*end && *value >= least && *value <= most) ||
           wl_fail(error, WL_ERROR_USAGE, "%s takes %s, not '%s'", option, meaning, text);
}

static bool apply_values(wl_record_request *request, const typed_values *typed, GError **error)
{
    wl_record_options *recording = &request->recording;
    double rate_hz = 0;
    double delay_s = 0;
    double duration_s = 0;
    if (!parse_number("-F", typed->rate, 1, 50000, "samples a second, from 1 to 50000", &rate_hz,
                      error) ||
        !parse_number("-s", typed->delay, 0, MOST_SECONDS, "seconds, as in 2.5", &delay_s, error) ||
        !parse_number("-d", typed->duration, 1e-3, MOST_SECONDS, "seconds above zero, as in 2.5",
                      &duration_s, error))
        return false;
    guint64 pid = 0;
    if (typed->pid && !g_ascii_string_to_unsigned(typed->pid, 10, 1, G_MAXINT, &pid, NULL))
        return wl_fail(error, WL_ERROR_USAGE, "-p takes the number of one process, not '%s'",
                       typed->pid);
    request->pid = (int)pid;
    recording->delay_ns = (uint64_t)(delay_s * 1e9);
    recording->duration_ns = (uint64_t)(duration_s * 1e9);
    recording->resolve.skips_source = typed->no_source;
    recording->analysis = request->analysis ? request->analysis : "hotspots";
    if (!wl_settings_for(&recording->settings, recording->analysis, error))
        return false;
    for (char **knob = typed->knobs; knob && *knob; knob++)
        if (!wl_settings_assign(&recording->settings, *knob, error))
            return false;
    if (typed->rate)
        recording->settings.sampling_interval_ms = 1000 / rate_hz;
    return wl_search_options_apply(&request->search, &recording->resolve, error);
}

static bool check_target(const wl_record_request *request, GError **error)
{
    if (g_strcmp0(request->output, "-") == 0)
        return wl_fail(error, WL_ERROR_USAGE, "stdout belongs to the command; give -o a file");
    if (request->pid && (request->is_system || request->command[0]))
        return wl_fail(error, WL_ERROR_USAGE,
                       "-p cannot go with %s; choose one target, and limit the time with -d",
                       request->is_system ? "--system" : "a command");
    return request->pid || request->is_system || request->command[0] ||
           wl_fail(error, WL_ERROR_USAGE,
                   "there is nothing to record; give '-- COMMAND', '-p PID' or '--system'");
}

bool wl_record_request_parse(wl_record_request *request, const wl_command *command, char **argv,
                             GError **error)
{
    g_auto(typed_values) typed = {0};
    wl_search_options_init(&request->search);
    const GOptionEntry entries[] = {
        {"analysis", 'a', 0, G_OPTION_ARG_FILENAME, &request->analysis,
         "What to record (default: hotspots)", "NAME,..."},
        {"knob", 'k', 0, G_OPTION_ARG_FILENAME_ARRAY, &typed.knobs,
         "Change one setting of the analysis", "KNOB=VALUE"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request->output,
         "The result (default: r000-hotspots.wlp, r001-...)", "FILE"},
        {"frequency", 'F', 0, G_OPTION_ARG_FILENAME, &typed.rate,
         "Samples a second of CPU time (default: 997)", "HZ"},
        {"delay", 's', 0, G_OPTION_ARG_FILENAME, &typed.delay, "Start recording after this long",
         "SECONDS"},
        {"duration", 'd', 0, G_OPTION_ARG_FILENAME, &typed.duration, "Record for this long",
         "SECONDS"},
        {"pid", 'p', 0, G_OPTION_ARG_FILENAME, &typed.pid, "Attach to a running process", "PID"},
        {"system", 0, 0, G_OPTION_ARG_NONE, &request->is_system, "Record every process", NULL},
        {"stop-command", 0, 0, G_OPTION_ARG_NONE, &request->stops_command,
         "Send the command SIGTERM if it outlasts the recording", NULL},
        {"no-source", 0, 0, G_OPTION_ARG_NONE, &typed.no_source,
         "Leave source text out of the result", NULL},
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &request->is_quiet,
         "Print no status line and no summary", NULL},
        G_OPTION_ENTRY_NULL,
    };
    wl_syntax syntax = {
        "[-- COMMAND [ARG]...]", epilogue, {entries, request->search.entries}, true};
    request->command = wl_parse_options(command, &syntax, argv, error);
    return request->command && apply_values(request, &typed, error) && check_target(request, error);
}

void wl_record_request_clear(wl_record_request *request)
{
    wl_search_options_clear(&request->search);
    g_strfreev(request->command);
    g_free(request->output);
    g_free(request->analysis);
}
