/* attach_agent.c: asks our own user's JVM to let this process read its memory. */
#include "hotspot/attach_agent.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "base/error.h"
#include "base/fd.h"
#include "hotspot/attach.h"
#include "hotspot/attach_state.h"
#include "platform/process_memory.h"

static const uint8_t agent[] = {
#include <consent_bytes.h>
};

/* The name is the same each time, so a JVM that never unloads an agent maps it only once. */
typedef struct {
    char *name;
    char *path; /* as the JVM sees it */
    wl_fd folder;
} agent_file;

static void clear_agent_file(agent_file *file)
{
    if (file->folder >= 0)
        unlinkat(file->folder, file->name, 0);
    wl_fd_clear(&file->folder);
    g_free(file->name);
    g_free(file->path);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(agent_file, clear_agent_file)

/* Code must be allowed to run from it, and no other user may swap our file for theirs. */
static bool is_fit_for_code(int folder)
{
    struct stat status;
    struct statvfs mount;
    return fstat(folder, &status) == 0 && (status.st_uid == 0 || status.st_uid == geteuid()) &&
           (!(status.st_mode & (S_IWGRP | S_IWOTH)) || (status.st_mode & S_ISVTX)) &&
           fstatvfs(folder, &mount) == 0 && !(mount.f_flag & ST_NOEXEC);
}

static bool write_in(uint32_t pid, const char *path, agent_file *file)
{
    g_autofree char *inside = g_strdup_printf("/proc/%u/root%s", pid, path);
    g_auto(wl_fd) folder = open(inside, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (!is_fit_for_code(folder))
        return false;
    unlinkat(folder, file->name, 0);
    g_auto(wl_fd) fd = openat(folder, file->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0500);
    if (fd < 0)
        return false;
    if (write(fd, agent, sizeof agent) != (ssize_t)sizeof agent) {
        unlinkat(folder, file->name, 0);
        return false;
    }
    file->path = g_build_filename(path, file->name, NULL);
    file->folder = g_steal_fd(&folder);
    return true;
}

static bool write_agent(uint32_t pid, agent_file *file, GError **error)
{
    g_autofree char *runtime = g_strdup_printf("/run/user/%u", geteuid());
    const char *const folders[] = {"/tmp", runtime, "/var/tmp", g_getenv("HOME")};
    file->name = g_strdup_printf(".wattline-agent%u.so", pid);
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        if (folders[i] && g_path_is_absolute(folders[i]) && write_in(pid, folders[i], file))
            return true;
    return wl_fail(error, WL_ERROR_IO,
                   "none of its /tmp, %s, /var/tmp and home folder can hold code to run", runtime);
}

/* An agent that has run gives "0\nreturn code: -1\n", or on JDK 8 "0\n-1\n". */
static bool check_answer(char *answer, GError **error)
{
    char *text = strchr(answer, '\n');
    if (!text)
        return wl_fail(error, WL_ERROR_IO, "it hung up, or has exited");
    g_strstrip(g_strdelimit(text, "\n", ' '));
    return g_str_has_prefix(text, "return code") || strcmp(text, "-1") == 0 ||
           wl_fail(error, WL_ERROR_PERMISSION, "it answered \"%s\"", text);
}

static bool run_agent(uint32_t pid, uint64_t deadline_ns, GError **error)
{
    g_auto(wl_fd) connection = wl_attach_connect(pid, deadline_ns, error);
    g_auto(agent_file) file = {.folder = -1};
    if (connection < 0 || !write_agent(pid, &file, error))
        return false;
    g_autofree char *own_pid = g_strdup_printf("%d", getpid());
    g_autofree char *answer = wl_attach_request(
        connection, (const char *[]){"load", file.path, "true", own_pid}, deadline_ns, error);
    /* The JVM will load that path once it gets round to it, so the name must stay ours. */
    if (!answer)
        wl_fd_clear(&file.folder);
    return answer && check_answer(answer, error);
}

static bool can_name_us(uint32_t pid, GError **error)
{
    if (wl_attach_state_of(pid) == WL_ATTACH_GONE)
        return wl_fail(error, WL_ERROR_IO, "it has exited");
    if (!wl_attach_is_ours(pid))
        return wl_fail(error, WL_ERROR_PERMISSION, "it runs as another user or group");
    /* There our pid would mean another process, and the only other choice is to allow them all. */
    return wl_attach_shares_our_pids(pid) ||
           wl_fail(error, WL_ERROR_UNSUPPORTED,
                   "it cannot see wattline from its pid namespace (record inside its container)");
}

int wl_attach_open_memory(uint32_t pid, uint64_t deadline_ns, GError **error)
{
    if (!can_name_us(pid, error))
        return -1;
    /* Yama keeps one reader for a process, and is asked only as the memory is opened. */
    g_auto(wl_fd) turn = wl_attach_take_turn(pid, deadline_ns, error);
    if (turn < 0 || !run_agent(pid, deadline_ns, error))
        return -1;
    int memory = wl_memory_open(pid);
    if (memory < 0)
        wl_fail(error, WL_ERROR_PERMISSION, "its memory stayed closed (%s)", g_strerror(errno));
    return memory;
}
