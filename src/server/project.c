/* project.c: the results that a server may touch, and the one that it has open. */
#include "server/project.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

#include "base/error.h"
#include "platform/clock.h"

bool wl_check_result_name(const char *name, GError **error)
{
    return (name && g_str_has_suffix(name, ".wlp") && strcmp(name, ".wlp") != 0 &&
            !strchr(name, '/')) ||
           wl_fail(error, WL_ERROR_USAGE,
                   "'%s' is not a result's name; give one that ends in .wlp, with no folder",
                   name ? name : "");
}

bool wl_check_result(const char *name, GError **error)
{
    struct stat status;
    if (!wl_check_result_name(name, error))
        return false;
    if (lstat(name, &status) != 0)
        return wl_fail(error, WL_ERROR_NO_DATA,
                       "there is no result %s; it may have been renamed or deleted", name);
    return S_ISREG(status.st_mode) ||
           wl_fail(error, WL_ERROR_PERMISSION,
                   "%s is a link or a folder; open what it leads to with 'wattline view FILE'",
                   name);
}

bool wl_move_result(const char *path, const char *name, GError **error)
{
    /* Some network file systems cannot rename without replacing, but can link. */
    if (renameat2(AT_FDCWD, path, AT_FDCWD, name, RENAME_NOREPLACE) == 0 ||
        (errno == EINVAL && link(path, name) == 0 && unlink(path) == 0))
        return true;
    return wl_fail(error, errno == EEXIST ? WL_ERROR_USAGE : WL_ERROR_IO,
                   "cannot name it %s: %s; choose another name", name, g_strerror(errno));
}

static bool is_unchanged(const struct stat *before, const struct stat *now)
{
    return before->st_ino == now->st_ino && before->st_size == now->st_size &&
           wl_timespec_ns(before->st_mtim) == wl_timespec_ns(now->st_mtim);
}

wl_answers *wl_project_open(wl_project *project, const char *name, GError **error)
{
    const char *only = project->options->result;
    if (only && name && strcmp(name, only) != 0) {
        wl_fail(error, WL_ERROR_PERMISSION,
                "only %s is open; run 'wattline view FOLDER' to see others", only);
        return NULL;
    }
    if (!only && !wl_check_result(name, error))
        return NULL;
    struct stat status = {0};
    stat(only ? only : name, &status);
    if (project->open && is_unchanged(&project->opened, &status))
        return project->open;
    wl_project_close(project);
    project->opened = status;
    project->open = wl_answers_open(only ? only : name, &project->options->resolve,
                                    project->options->power_model, error);
    return project->open;
}

void wl_project_close(wl_project *project)
{
    g_clear_pointer(&project->open, wl_answers_free);
}
