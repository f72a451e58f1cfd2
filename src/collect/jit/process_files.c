/* process_files.c: opens the files that a process writes about itself. */
#include "collect/jit/process_files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "platform/clock.h"
#include "platform/procfs.h"
#include "platform/sysfs.h"

/* File systems keep coarse times. */
#define START_SLACK_NS WL_NS_PER_S

enum {
    /* Of /proc/PID/stat, counted from the name. */
    PARENT_FIELD = 2,
    FLAGS_FIELD = 7,
    START_FIELD = 20,
    PF_FORKNOEXEC = 0x40,
};

/* The line is "Uid: REAL EFFECTIVE SAVED FILESYSTEM", and new files get the last. */
static bool read_user(uint32_t pid, uint32_t *user)
{
    g_autofree char *status = wl_sysfs_text("", "/proc/%u/status", pid);
    g_autofree char *ids = wl_sysfs_field(status, "Uid");
    const char *last = ids ? strrchr(ids, '\t') : NULL;
    if (last)
        *user = (uint32_t)strtoul(last, NULL, 10);
    return last != NULL;
}

/* 0 if the process is gone. */
static uint64_t stat_field(uint32_t pid, int number)
{
    g_autofree char *fields = wl_sysfs_text("", "/proc/%u/stat", pid);
    const char *at = fields ? strrchr(fields, ')') : NULL;
    for (int field = 0; at && field < number; field++)
        at = strchr(at + 1, ' ');
    return at ? strtoull(at, NULL, 10) : 0;
}

static uint64_t age_ns(uint32_t pid, uint64_t earliest_ns)
{
    uint64_t start_ticks = stat_field(pid, START_FIELD);
    if (!start_ticks)
        return wl_now_ns() - earliest_ns;
    uint64_t tick_ns = WL_NS_PER_S / (uint64_t)sysconf(_SC_CLK_TCK);
    return wl_clock_ns(CLOCK_BOOTTIME) - start_ticks * tick_ns;
}

wl_process_files wl_process_files_find(uint32_t pid, uint64_t earliest_ns)
{
    g_autofree char *folder = g_strdup_printf("/proc/%u/root/tmp", pid);
    wl_process_files files = {
        .pid = pid,
        .inner_pid = wl_procfs_inner_id(pid),
        .user = geteuid(),
        .started_wall_ns = wl_clock_ns(CLOCK_REALTIME) - age_ns(pid, earliest_ns),
        .temporary_folder = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC),
    };
    read_user(pid, &files.user);
    files.was_gone = files.temporary_folder < 0 && !wl_procfs_live_process(pid);
    if (files.was_gone && files.inner_pid == pid)
        files.temporary_folder = open("/tmp", O_PATH | O_DIRECTORY | O_CLOEXEC);
    return files;
}

void wl_process_files_clear(wl_process_files *files)
{
    wl_fd_clear(&files->temporary_folder);
}

static void cross_off(void *wanted_start, const wl_mapping_info *mapping)
{
    if (mapping->start == *(uint64_t *)wanted_start)
        *(uint64_t *)wanted_start = 0;
}

uint32_t wl_process_forked_from(uint32_t pid, uint64_t start)
{
    if (!(stat_field(pid, FLAGS_FIELD) & PF_FORKNOEXEC))
        return 0;
    uint32_t parent = (uint32_t)stat_field(pid, PARENT_FIELD);
    wl_procfs_mappings(parent, cross_off, &start); /* an orphan has a stranger for a parent */
    return start ? 0 : parent;
}

char *wl_process_map_path(const wl_process_files *files)
{
    return g_strdup_printf("/tmp/perf-%u.map", files->inner_pid);
}

static bool is_left_over(const wl_process_files *files, const struct stat *status)
{
    return wl_timespec_ns(status->st_mtim) + START_SLACK_NS < files->started_wall_ns;
}

static const char *reason_to_refuse(wl_process_files *files, const struct stat *status)
{
    if (S_ISLNK(status->st_mode))
        return "it is a symbolic link";
    if (!S_ISREG(status->st_mode))
        return "it is not a regular file";
    if (status->st_uid != files->user)
        read_user(files->pid, &files->user); /* a server may have given up root by now */
    return status->st_uid == files->user ? NULL : "the process's user does not own it";
}

/* O_PATH opens neither a device nor a FIFO, and pins the file so that it cannot be swapped between
 * the checks and the real opening. */
static int open_checked(wl_process_files *files, int folder, const char *path, const char **refusal)
{
    struct stat status;
    g_auto(wl_fd) pinned = openat(folder, path, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    if (pinned < 0 || fstat(pinned, &status) != 0 || is_left_over(files, &status))
        return -1;
    *refusal = reason_to_refuse(files, &status);
    if (*refusal)
        return -1;
    g_autofree char *same_file = g_strdup_printf("/proc/self/fd/%d", pinned);
    int fd = open(same_file, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        *refusal = g_strerror(errno);
    return fd;
}

int wl_process_open_map(wl_process_files *files, const char **refusal)
{
    g_autofree char *path = wl_process_map_path(files);
    return open_checked(files, files->temporary_folder, strrchr(path, '/') + 1, refusal);
}

/* The kernel gives the path of a new mapping from the process's root, and of an old one from ours
 * if it can. */
int wl_process_open_mapped(wl_process_files *files, const char *path, const char **refusal)
{
    g_autofree char *in_its_root = g_strdup_printf("/proc/%u/root%s", files->pid, path);
    int fd = open_checked(files, AT_FDCWD, in_its_root, refusal);
    if (fd < 0 && !*refusal && files->inner_pid == files->pid)
        fd = open_checked(files, AT_FDCWD, path, refusal);
    if (fd < 0 && !*refusal)
        *refusal = "it was deleted, or is out of reach";
    return fd;
}

bool wl_process_owns(const wl_process_files *files, int folder, const char *name)
{
    struct stat status;
    return fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(status.st_mode) &&
           status.st_uid == files->user && !is_left_over(files, &status);
}
