/* attach.c: a client of HotSpot's attach socket.
 *
 * A JVM opens /tmp/.java_pidN when it gets SIGQUIT and finds the file /tmp/.attach_pidN. Without
 * that file, or with the socket already open, it prints a dump of its threads instead. */
#include "hotspot/attach.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "base/error.h"
#include "base/fd.h"
#include "hotspot/attach_state.h"
#include "platform/clock.h"

enum {
    NAP_US = 5000,
    MOST_ANSWER_BYTES = 4096,
};

#define NO_ANSWER "it did not answer in time"

static const char *const failure_in_state[] = {
    [WL_ATTACH_RUNNING] = NO_ANSWER,
    [WL_ATTACH_STARTING] = "it did not finish starting in time",
    [WL_ATTACH_STOPPED] = "it is stopped",
    [WL_ATTACH_GONE] = "it has exited",
};

static bool fail_by_state(uint32_t pid, GError **error)
{
    return wl_fail(error, WL_ERROR_IO, "%s", failure_in_state[wl_attach_state_of(pid)]);
}

/* False if there is no point in waiting on. */
static bool nap(uint32_t pid, uint64_t deadline_ns)
{
    if (wl_now_ns() >= deadline_ns || wl_attach_state_of(pid) == WL_ATTACH_GONE)
        return false;
    g_usleep(NAP_US);
    return true;
}

int wl_attach_take_turn(uint32_t pid, uint64_t deadline_ns, GError **error)
{
    g_autofree char *path = g_strdup_printf("/proc/%u", pid);
    g_auto(wl_fd) folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    while (flock(folder, LOCK_EX | LOCK_NB) != 0) {
        if (!nap(pid, deadline_ns)) {
            fail_by_state(pid, error);
            return -1;
        }
    }
    return g_steal_fd(&folder);
}

/* Returns an errno, or 0. Anyone can make a socket of that name, so its owner is checked. */
static int try_socket(uint32_t pid, wl_fd *connection)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    g_snprintf(address.sun_path, sizeof address.sun_path, "/proc/%u/root/tmp/.java_pid%u", pid,
               pid);
    g_auto(wl_fd) fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    struct ucred peer = {0};
    if (connect(fd, (struct sockaddr *)&address, sizeof address) != 0 ||
        getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) != 0)
        return errno;
    if ((uint32_t)peer.pid != pid)
        return EADDRINUSE;
    *connection = g_steal_fd(&fd);
    return 0;
}

static int wait_for_socket(uint32_t pid, uint64_t deadline_ns, wl_fd *connection)
{
    int failure = try_socket(pid, connection);
    while (failure == ENOENT && nap(pid, deadline_ns))
        failure = try_socket(pid, connection);
    return failure;
}

static bool signal_for_socket(uint32_t pid, uint64_t deadline_ns, wl_fd *connection, GError **error)
{
    g_autofree char *trigger = g_strdup_printf("/proc/%u/root/tmp/.attach_pid%u", pid, pid);
    /* Through the folder, it can be removed even after the JVM has exited. */
    g_autofree char *tmp = g_path_get_dirname(trigger), *name = g_path_get_basename(trigger);
    g_auto(wl_fd) folder = open(tmp, O_PATH | O_DIRECTORY | O_CLOEXEC);
    unlinkat(folder, name, 0);
    g_auto(wl_fd) file = folder < 0 ? -1 : openat(folder, name, O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        return wl_fail(error, WL_ERROR_IO, "/tmp/%s cannot be made for it (%s)", name,
                       g_strerror(errno));
    bool is_sent = kill((pid_t)pid, SIGQUIT) == 0;
    bool is_open = is_sent && wait_for_socket(pid, deadline_ns, connection) == 0;
    /* A JVM that has yet to act on the signal must still find the file. */
    if (!is_sent || is_open || wl_attach_state_of(pid) == WL_ATTACH_GONE)
        unlinkat(folder, name, 0);
    return is_open || fail_by_state(pid, error);
}

static bool open_socket(uint32_t pid, uint64_t deadline_ns, wl_fd *connection, GError **error)
{
    wl_attach_switch attaching = wl_attach_switch_of(pid);
    if (attaching == WL_ATTACH_DISABLED)
        return wl_fail(error, WL_ERROR_PERMISSION, "it runs with -XX:+DisableAttachMechanism");
    /* With -Xrs, a JVM opens the socket by itself as it starts. */
    if (!wl_attach_handles_quit(pid))
        return wait_for_socket(pid, MIN(deadline_ns, wl_now_ns() + WL_NS_PER_S / 2), connection) ==
                   0 ||
               wl_fail(error, WL_ERROR_UNSUPPORTED,
                       "it has no attach socket, and takes no signal to open one (-Xrs)");
    if (attaching == WL_ATTACH_UNTOLD)
        return wl_fail(error, WL_ERROR_UNSUPPORTED,
                       "it has no hsperfdata file to tell whether attaching is safe");
    return signal_for_socket(pid, deadline_ns, connection, error);
}

int wl_attach_connect(uint32_t pid, uint64_t deadline_ns, GError **error)
{
    while (wl_attach_state_of(pid) == WL_ATTACH_STARTING && nap(pid, deadline_ns))
        continue;
    if (wl_attach_state_of(pid) != WL_ATTACH_RUNNING) {
        fail_by_state(pid, error);
        return -1;
    }
    wl_fd connection = -1;
    int failure = try_socket(pid, &connection);
    if (failure == ENOENT)
        open_socket(pid, deadline_ns, &connection, error);
    else if (failure)
        wl_fail(error, WL_ERROR_IO, "its socket /tmp/.java_pid%u cannot be used (%s)", pid,
                g_strerror(failure));
    return connection;
}

/* The JVM closes the connection after its answer. */
static char *read_answer(int connection, uint64_t deadline_ns, GError **error)
{
    char answer[MOST_ANSWER_BYTES];
    size_t size = 0;
    for (ssize_t count = 1; count > 0 && size < sizeof answer; size += (size_t)MAX(count, 0)) {
        uint64_t now_ns = wl_now_ns();
        struct timespec timeout = wl_ns_timespec(MAX(deadline_ns, now_ns) - now_ns);
        if (TEMP_FAILURE_RETRY(ppoll(&(struct pollfd){connection, POLLIN, 0}, 1, &timeout, NULL)) <=
            0) {
            wl_fail(error, WL_ERROR_IO, NO_ANSWER);
            return NULL;
        }
        count = read(connection, answer + size, sizeof answer - size);
    }
    return g_utf8_make_valid(answer, (gssize)size);
}

char *wl_attach_request(int connection, const char *const words[WL_ATTACH_WORDS],
                        uint64_t deadline_ns, GError **error)
{
    g_autoptr(GString) request = g_string_new_len("1", sizeof "1"); /* the protocol's version */
    for (size_t i = 0; i < WL_ATTACH_WORDS; i++)
        g_string_append_len(request, words[i], (gssize)strlen(words[i]) + 1);
    /* It fits an empty socket's buffer. If the JVM has hung up, the answer shows it. */
    send(connection, request->str, request->len, MSG_NOSIGNAL);
    return read_answer(connection, deadline_ns, error);
}
