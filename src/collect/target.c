/* target.c: starts or finds the process that a recording is about. */
#include "collect/target.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "base/error.h"
#include "base/shell.h"
#include "platform/clock.h"
#include "platform/procfs.h"

static wl_target *new_target(wl_target_kind kind, uint32_t pid)
{
    wl_target *target = g_new0(wl_target, 1);
    target->kind = kind;
    target->pid = pid;
    target->exit_fd = pid ? (int)syscall(SYS_pidfd_open, pid, 0) : -1;
    target->go_fd = target->report_fd = -1;
    return target;
}

G_NORETURN static void run_when_released(char *const *argv, int go_fd, int report_fd)
{
    char go = 0;
    if (TEMP_FAILURE_RETRY(read(go_fd, &go, 1)) != 1)
        _exit(EXIT_FAILURE);
    execvp(argv[0], argv);
    int cause = errno;
    _exit(write(report_fd, &cause, sizeof cause) < 0 ? EXIT_FAILURE : 127);
}

wl_target *wl_target_for_command(char *const *argv, const char *node_options, bool is_system_wide,
                                 GError **error)
{
    int go[2];
    int report[2];
    pid_t pid = -1;
    if (pipe2(go, O_CLOEXEC) != 0 || pipe2(report, O_CLOEXEC) != 0 || (pid = fork()) < 0) {
        wl_fail(error, WL_ERROR_IO,
                "cannot start a process: %s; raise the limits that 'ulimit -a' shows",
                g_strerror(errno));
        return NULL;
    }
    if (pid == 0) {
        close(go[1]);
        if (node_options)
            setenv("NODE_OPTIONS", node_options, true);
        run_when_released(argv, go[0], report[1]);
    }
    close(go[0]);
    close(report[1]);
    /* If our parent left SIGCHLD ignored, the kernel would discard the command's status. */
    signal(SIGCHLD, SIG_DFL);
    wl_target *target =
        new_target(is_system_wide ? WL_TARGET_SYSTEM : WL_TARGET_COMMAND, (uint32_t)pid);
    g_autofree char *line = wl_shell_words(argv);
    target->description = g_strconcat(is_system_wide ? "whole system, during " : "", line, NULL);
    target->program = g_strdup(argv[0]);
    target->has_our_node_options = node_options != NULL;
    target->go_fd = go[1];
    target->report_fd = report[0];
    return target;
}

wl_target *wl_target_for_process(uint32_t pid, GError **error)
{
    uint32_t process = wl_procfs_live_process(pid);
    g_autofree char *name = process ? wl_procfs_thread_name(process, process) : NULL;
    if (!name) {
        wl_fail(error, WL_ERROR_NO_DATA,
                "no process %u is running; find the right number with 'pgrep NAME' or 'ps'", pid);
        return NULL;
    }
    wl_target *target = new_target(WL_TARGET_PROCESS, process);
    target->description = g_strdup_printf("pid %u (%s)", process, name);
    return target;
}

wl_target *wl_target_for_system(void)
{
    wl_target *target = new_target(WL_TARGET_SYSTEM, 0);
    target->description = g_strdup("whole system");
    return target;
}

static bool collect_status(wl_target *target, int options)
{
    int status = 0;
    struct rusage usage;
    if (TEMP_FAILURE_RETRY(wait4((pid_t)target->pid, &status, options, &usage)) <= 0)
        return false;
    target->exit_status = wl_shell_status(status);
    target->accounted_cpu_ns = wl_timeval_ns(usage.ru_utime) + wl_timeval_ns(usage.ru_stime);
    return true;
}

void wl_target_free(wl_target *target)
{
    if (target->go_fd >= 0) {
        wl_fd_clear(&target->go_fd);
        collect_status(target, 0);
    }
    wl_fd_clear(&target->report_fd);
    wl_fd_clear(&target->exit_fd);
    g_free(target->description);
    g_free(target->program);
    g_free(target);
}

static bool fail_to_run(const char *program, int cause, GError **error)
{
    bool is_here = g_file_test(program, G_FILE_TEST_IS_REGULAR);
    bool is_path = strchr(program, '/') != NULL;
    if (cause != ENOENT)
        return wl_fail(error, WL_ERROR_COMMAND_NOT_RUNNABLE,
                       "cannot run %s: %s; check that it is a program and is executable (chmod +x)",
                       program, g_strerror(cause));
    const char *remedy = "check its spelling and your PATH";
    if (is_here)
        remedy = is_path ? "its interpreter or loader is missing; check its #! line"
                         : "to run the file in this folder, put ./ before its name";
    return wl_fail(error, WL_ERROR_COMMAND_NOT_FOUND, "cannot run %s: command not found; %s",
                   program, remedy);
}

bool wl_target_release(wl_target *target, GError **error)
{
    if (target->go_fd < 0)
        return true;
    int cause = 0;
    /* If the write fails the process was killed while it waited, which its status will tell. */
    bool has_failed = write(target->go_fd, "", 1) == 1 &&
                      TEMP_FAILURE_RETRY(read(target->report_fd, &cause, sizeof cause)) > 0;
    wl_fd_clear(&target->go_fd);
    if (!has_failed)
        return true;
    target->has_exited = collect_status(target, 0);
    return fail_to_run(target->program, cause, error);
}

bool wl_target_poll(wl_target *target)
{
    if (!target->has_exited && target->pid)
        target->has_exited = target->program ? collect_status(target, WNOHANG)
                                             : !wl_procfs_live_process(target->pid);
    return target->has_exited;
}
