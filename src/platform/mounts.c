/* mounts.c: gives the files of a process in another mount namespace their paths in ours.
 *
 * A row of mountinfo (see proc(5)) says which folder of which device is seen where. So a path leads
 * through the process's rows to a place on a device, and from there through our rows. */
#include "platform/mounts.h"

#include <sys/stat.h>

#include "platform/sysfs.h"

enum {
    DEVICE = 2,
    FOLDER_ON_DEVICE,
    MOUNT_POINT,
    USED_FIELDS
};

struct wl_mounts {
    char *root;
    uint32_t pid;
    GPtrArray *theirs, *ours; /* rows, each a GStrv; read on first need */
};

wl_mounts *wl_mounts_new(uint32_t pid)
{
    wl_mounts *mounts = g_new(wl_mounts, 1);
    *mounts = (wl_mounts){.root = g_strdup_printf("/proc/%u/root", pid), .pid = pid};
    return mounts;
}

void wl_mounts_free(wl_mounts *mounts)
{
    g_clear_pointer(&mounts->ours, g_ptr_array_unref);
    g_clear_pointer(&mounts->theirs, g_ptr_array_unref);
    g_free(mounts->root);
    g_free(mounts);
}

/* Takes `table`, which may be NULL. */
static GPtrArray *split_rows(char *table)
{
    g_autofree char *text = table;
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, " ", USED_FIELDS + 1);
        if (g_strv_length(fields) < USED_FIELDS)
            continue;
        for (int i = FOLDER_ON_DEVICE; i <= MOUNT_POINT; i++) {
            g_autofree char *escaped = fields[i];
            fields[i] = g_strcompress(escaped);
        }
        g_ptr_array_add(rows, g_steal_pointer(&fields));
    }
    return rows;
}

/* `path` with `to` in place of the folder `from`; NULL if it is not in that folder. */
static char *rebase(const char *path, const char *from, const char *to)
{
    size_t length = strcmp(from, "/") == 0 ? 0 : strlen(from);
    bool is_inside = strncmp(path, from, length) == 0 && strchr("/", path[length]);
    return is_inside ? g_build_filename(to, path + length, NULL) : NULL;
}

static bool is_same_file(const char *path, const struct stat *wanted)
{
    struct stat status;
    return path && stat(path, &status) == 0 && status.st_dev == wanted->st_dev &&
           status.st_ino == wanted->st_ino;
}

static char *find_on_device(const wl_mounts *mounts, const char *device, const char *on_device,
                            const struct stat *wanted)
{
    for (guint i = 0; i < mounts->ours->len; i++) {
        char **row = mounts->ours->pdata[i];
        g_autofree char *path = strcmp(row[DEVICE], device) == 0
                                    ? rebase(on_device, row[FOLDER_ON_DEVICE], row[MOUNT_POINT])
                                    : NULL;
        if (is_same_file(path, wanted))
            return g_steal_pointer(&path);
    }
    return NULL;
}

char *wl_mounts_our_path(wl_mounts *mounts, const char *path)
{
    g_autofree char *in_its_root = g_strconcat(mounts->root, path, NULL);
    struct stat wanted;
    if (stat(in_its_root, &wanted) != 0)
        return NULL;
    if (is_same_file(path, &wanted))
        return g_strdup(path);
    if (!mounts->theirs) {
        mounts->theirs = split_rows(wl_sysfs_text("", "/proc/%u/mountinfo", mounts->pid));
        mounts->ours = split_rows(wl_sysfs_text("", "/proc/self/mountinfo"));
    }
    char *ours = NULL;
    for (guint i = 0; !ours && i < mounts->theirs->len; i++) {
        char **row = mounts->theirs->pdata[i];
        g_autofree char *on_device = rebase(path, row[MOUNT_POINT], row[FOLDER_ON_DEVICE]);
        ours = on_device ? find_on_device(mounts, row[DEVICE], on_device, &wanted) : NULL;
    }
    return ours ? ours : g_steal_pointer(&in_its_root);
}
