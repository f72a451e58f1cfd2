/* upload.c: a file that the page sends, on its way to being a result in the folder. */
#include "server/upload.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/error.h"
#include "capture/reader.h"
#include "server/project.h"

#define IMPORTED ".imported"

struct wl_upload {
    char *folder; /* hidden, beside the results, so that the last step is a rename */
    char *name;
    char *path, *imported_path;
    FILE *file;
};

static void fail_to_store(GError **error)
{
    wl_fail(error, WL_ERROR_IO,
            "cannot store the file in this folder: %s; free some space, or open a folder that you "
            "can write to",
            g_strerror(errno));
}

wl_upload *wl_upload_new(const char *name, GError **error)
{
    wl_upload *upload = g_new0(wl_upload, 1);
    upload->folder = g_strdup(".upload-XXXXXX");
    g_autofree char *base = g_path_get_basename(name ? name : "");
    upload->name = g_strdup(strchr("./-", base[0]) ? "upload" : base);
    if (g_mkdtemp(upload->folder)) {
        upload->path = g_build_filename(upload->folder, upload->name, NULL);
        upload->imported_path = g_build_filename(upload->folder, IMPORTED, NULL);
        upload->file = fopen(upload->path, "wxe");
    }
    if (!upload->file || fchmod(fileno(upload->file), 0600) != 0) {
        fail_to_store(error);
        g_clear_pointer(&upload, wl_upload_free);
    }
    return upload;
}

void wl_upload_free(wl_upload *upload)
{
    g_clear_pointer(&upload->file, fclose);
    if (upload->path) {
        unlink(upload->path);
        unlink(upload->imported_path);
        rmdir(upload->folder);
    }
    g_free(upload->imported_path);
    g_free(upload->path);
    g_free(upload->name);
    g_free(upload->folder);
    g_free(upload);
}

void wl_upload_add(wl_upload *upload, const char *bytes, size_t size)
{
    fwrite(bytes, 1, size, upload->file);
}

/* In a process of its own, since an importer forks and we have threads. */
static bool import(const wl_upload *upload, GError **error)
{
    const char *argv[] = {WL_OWN_PROGRAM, "import", upload->name, "-o", IMPORTED, NULL};
    g_autofree char *printed = NULL;
    int status = 0;
    if (!g_spawn_sync(upload->folder, (char **)argv, NULL, G_SPAWN_STDOUT_TO_DEV_NULL,
                      wl_prepare_child, NULL, NULL, &printed, &status, error))
        return false;
    const char *message = strstr(printed, ": ");
    return status == 0 ||
           wl_fail(error, WL_ERROR_FORMAT, "%s",
                   message ? g_strchomp(printed) + (message - printed) + 2 : "the import failed");
}

static char *free_name(const char *file_name)
{
    const char *dot = strrchr(file_name, '.');
    int length = (int)(dot ? (size_t)(dot - file_name) : strlen(file_name));
    char *name = g_strdup_printf("%.*s.wlp", length, file_name);
    for (unsigned number = 2; g_file_test(name, G_FILE_TEST_EXISTS); number++) {
        g_free(name);
        name = g_strdup_printf("%.*s-%u.wlp", length, file_name, number);
    }
    return name;
}

char *wl_upload_finish(wl_upload *upload, GError **error)
{
    if (fflush(upload->file) != 0 || ferror(upload->file)) {
        fail_to_store(error);
        return NULL;
    }
    g_autoptr(wl_reader) as_result = wl_reader_new(upload->path, NULL);
    g_autofree char *name = free_name(upload->name);
    if ((!as_result && !import(upload, error)) ||
        !wl_move_result(as_result ? upload->path : upload->imported_path, name, error))
        return NULL;
    return g_steal_pointer(&name);
}
