/* fd.h: closes a file descriptor at the end of its scope: `g_auto(wl_fd) fd = open(...)`. */
#pragma once

#include <glib.h>
#include <unistd.h>

typedef int wl_fd;

static inline void wl_fd_clear(wl_fd *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wl_fd, wl_fd_clear)
