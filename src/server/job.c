/* job.c: the one recording that a server runs. */
#include "server/job.h"

#include <poll.h>
#include <signal.h>
#include <sys/wait.h>

#include "base/error.h"
#include "base/fd.h"
#include "base/shell.h"
#include "render/json.h"
#include "store/folder.h"
#include "store/result.h"

enum {
    KEPT_OUTPUT_BYTES = 16 << 10,
    POLL_MS = 100,
    MOST_POLLS_AT_EXIT = 100,
};

struct wl_job {
    char *result, *command_line; /* NULL before the first recording */
    GPid pid;                    /* 0 once it has been waited for */
    int exit_status;
    unsigned stops;
    wl_fd output_fd;
    GThread *reader;
    int has_exited; /* atomic; tells the reader not to wait for the command's children */
    GMutex lock;    /* guards `output` */
    GString *output;
};

wl_job *wl_job_new(void)
{
    wl_job *job = g_new0(wl_job, 1);
    g_mutex_init(&job->lock);
    job->output = g_string_new(NULL);
    return job;
}

/* A command must never block on its output, whether or not a page is watching. */
static void *read_output(void *context)
{
    wl_job *job = context;
    char bytes[KEPT_OUTPUT_BYTES];
    for (int reads_left = 8; reads_left > 0; reads_left -= g_atomic_int_get(&job->has_exited)) {
        bool is_over = g_atomic_int_get(&job->has_exited);
        if (poll(&(struct pollfd){.fd = job->output_fd, .events = POLLIN}, 1,
                 is_over ? 0 : POLL_MS) <= 0)
            continue;
        ssize_t size = read(job->output_fd, bytes, sizeof bytes);
        if (size <= 0)
            break;
        g_mutex_lock(&job->lock);
        g_string_append_len(job->output, bytes, size);
        g_string_erase(job->output, 0,
                       (gssize)(MAX(job->output->len, KEPT_OUTPUT_BYTES) - KEPT_OUTPUT_BYTES));
        g_mutex_unlock(&job->lock);
    }
    return NULL;
}

static bool is_running(wl_job *job)
{
    int status = 0;
    if (!job->pid || waitpid(job->pid, &status, WNOHANG) == 0)
        return job->pid != 0;
    job->pid = 0;
    job->exit_status = wl_shell_status(status);
    g_atomic_int_set(&job->has_exited, true);
    g_thread_join(job->reader);
    wl_fd_clear(&job->output_fd);
    return false;
}

void wl_job_free(wl_job *job)
{
    wl_job_stop(job);
    for (int polls = 0; is_running(job) && polls < MOST_POLLS_AT_EXIT; polls++)
        g_usleep(POLL_MS * G_TIME_SPAN_MILLISECOND);
    if (job->pid)
        return; /* its reader still uses the job, and we are about to exit */
    g_string_free(job->output, TRUE);
    g_mutex_clear(&job->lock);
    g_free(job->command_line);
    g_free(job->result);
    g_free(job);
}

void wl_prepare_child(G_GNUC_UNUSED void *unused)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGINT, SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
}

static void prepare_recorder(void *unused)
{
    wl_prepare_child(unused);
    setsid();
    dup2(STDOUT_FILENO, STDERR_FILENO);
}

char *wl_job_command_line(char *const *options)
{
    g_autofree char *words = wl_shell_words(options);
    return g_strconcat("wattline record ", words, NULL);
}

bool wl_job_start(wl_job *job, const char *analysis, char *const *options, GError **error)
{
    if (is_running(job))
        return wl_fail(error, WL_ERROR_USAGE, "a recording is running already; stop it first");
    g_autofree char *result = wl_next_result_name(analysis);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, WL_OWN_PROGRAM, "wattline", "record", "--quiet", "-o", result,
                            NULL);
    g_strv_builder_addv(builder, (const char **)options);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    if (!g_spawn_async_with_pipes(
            NULL, argv, NULL,
            G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_FILE_AND_ARGV_ZERO | G_SPAWN_CLOEXEC_PIPES,
            prepare_recorder, NULL, &job->pid, NULL, &job->output_fd, NULL, error))
        return false;
    g_free(job->result);
    g_free(job->command_line);
    job->result = g_steal_pointer(&result);
    job->command_line = wl_job_command_line(options);
    job->stops = 0;
    job->has_exited = false;
    g_string_truncate(job->output, 0);
    job->reader = g_thread_new("wattline-output", read_output, job);
    return true;
}

void wl_job_stop(wl_job *job)
{
    if (is_running(job))
        kill(-job->pid, job->stops++ ? SIGTERM : SIGINT);
}

bool wl_job_is_writing(wl_job *job, const char *result)
{
    return is_running(job) && strcmp(job->result, result) == 0;
}

static const char *state_of(const wl_job *job, const wl_profile *profile)
{
    if (!job->result)
        return "none";
    if (job->pid)
        return job->stops ? "stopping" : "running";
    return profile && !profile->is_truncated ? "done" : "failed";
}

json_t *wl_job_status(wl_job *job)
{
    bool is_over = !is_running(job) && job->result;
    g_autoptr(wl_profile) profile =
        job->result ? wl_read_profile(job->result, WL_PROFILE_DIGEST, NULL) : NULL;
    json_int_t samples = 0;
    for (guint i = 0; profile && i < profile->events[WL_EVENTS_CPU]->len; i++)
        samples += g_array_index(profile->events[WL_EVENTS_CPU], wl_event, i).count;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&job->lock);
    g_autofree char *output = g_utf8_make_valid(job->output->str, (gssize)job->output->len);
    return json_pack("{s:s, s:o, s:o, s:f, s:I, s:o, s:s}", "state", state_of(job, profile),
                     "result", wl_json_text(profile || !is_over ? job->result : NULL),
                     "command_line", wl_json_text(job->command_line), "elapsed_s",
                     profile ? (double)profile->elapsed_ns / 1e9 : 0, "samples", samples,
                     "exit_status", is_over ? json_integer(job->exit_status) : json_null(),
                     "output", output);
}
