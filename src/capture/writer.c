/* writer.c: appends records to a .wlp file. */
#include "capture/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <zstd.h>

#include "base/error.h"
#include "base/fd.h"
#include "capture/codec.h"
#include "capture/format.h"

enum {
    FLUSH_BYTES = 1 << 20,
    COMPRESSION_LEVEL = 1,
};

struct wl_writer {
    char *path;
    char *provisional; /* the file to remove unless the result is kept */
    char *replaced;    /* what `provisional` is renamed over, or NULL */
    wl_fd fd;
    GMutex lock; /* guards the file's end and write_errno */
    int write_errno;
};

struct wl_batch {
    wl_writer *writer;
    wl_encoder encoder;
    GString *records;
    GString *compressed;
    ZSTD_CCtx *compressor;
};

static bool fail_to_write(const char *path, int cause, GError **error)
{
    bool is_full = cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(cause), "cannot write %s: %s; %s",
                path, g_strerror(cause),
                is_full ? "free some space, or choose another disk with -o"
                        : "choose a file in a folder that you can write to with -o");
    return false;
}

static void append(wl_writer *writer, const char *bytes, size_t size)
{
    g_mutex_lock(&writer->lock);
    while (size > 0 && !writer->write_errno) {
        ssize_t written = TEMP_FAILURE_RETRY(write(writer->fd, bytes, size));
        if (written < 0) {
            writer->write_errno = errno;
        } else {
            bytes += written;
            size -= (size_t)written;
        }
    }
    g_mutex_unlock(&writer->lock);
}

static int open_over_existing(wl_writer *writer)
{
    struct stat status;
    if (stat(writer->path, &status) != 0 || access(writer->path, W_OK) != 0)
        return -1;
    if (!S_ISREG(status.st_mode))
        return open(writer->path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    writer->replaced = realpath(writer->path, NULL);
    if (!writer->replaced)
        return -1;
    g_autofree char *sibling = g_strconcat(writer->replaced, ".XXXXXX", NULL);
    int fd = g_mkstemp_full(sibling, O_WRONLY | O_CLOEXEC, 0600);
    if (fd >= 0)
        writer->provisional = g_steal_pointer(&sibling);
    return fd;
}

/* 'record -o ./app ARG' is an easy slip. */
static bool holds_something_else(const char *path)
{
    struct stat status;
    char start[WL_MAGIC_BYTES];
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0 ||
        g_str_has_suffix(path, ".wlp"))
        return false;
    g_auto(wl_fd) fd = open(path, O_RDONLY | O_CLOEXEC);
    return read(fd, start, sizeof start) != sizeof start ||
           memcmp(start, WL_MAGIC, sizeof start) != 0;
}

wl_writer *wl_writer_new(const char *path, wl_write_mode mode, GError **error)
{
    if (mode == WL_WRITE_REPLACE && holds_something_else(path)) {
        wl_fail(error, WL_ERROR_USAGE,
                "%s is not a result, and is left as it is; choose another file with -o", path);
        return NULL;
    }
    g_autoptr(wl_writer) writer = g_new0(wl_writer, 1);
    g_mutex_init(&writer->lock);
    writer->path = g_strdup(path);
    writer->fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (writer->fd >= 0)
        writer->provisional = g_strdup(path);
    else if (errno == EEXIST && mode == WL_WRITE_REPLACE)
        writer->fd = open_over_existing(writer);
    if (writer->fd < 0) {
        fail_to_write(path, errno, error);
        return NULL;
    }
    uint32_t version = GUINT32_TO_LE(WL_FORMAT_VERSION);
    append(writer, WL_MAGIC, WL_MAGIC_BYTES);
    append(writer, (const char *)&version, sizeof version);
    return wl_writer_check(writer, error) ? g_steal_pointer(&writer) : NULL;
}

bool wl_writer_keep(wl_writer *writer, GError **error)
{
    if (writer->replaced && rename(writer->provisional, writer->replaced) != 0)
        return fail_to_write(writer->path, errno, error);
    g_clear_pointer(&writer->replaced, free);
    g_clear_pointer(&writer->provisional, g_free);
    return true;
}

bool wl_writer_check(wl_writer *writer, GError **error)
{
    g_mutex_lock(&writer->lock);
    int cause = writer->write_errno;
    g_mutex_unlock(&writer->lock);
    return !cause || fail_to_write(writer->path, cause, error);
}

const char *wl_writer_path(const wl_writer *writer)
{
    return writer->path;
}

void wl_writer_free(wl_writer *writer)
{
    if (writer->provisional)
        unlink(writer->provisional);
    wl_fd_clear(&writer->fd);
    g_mutex_clear(&writer->lock);
    free(writer->replaced);
    g_free(writer->provisional);
    g_free(writer->path);
    g_free(writer);
}

wl_batch *wl_batch_new(wl_writer *writer)
{
    wl_batch *batch = g_new0(wl_batch, 1);
    batch->writer = writer;
    batch->records = g_string_new(NULL);
    batch->compressed = g_string_new(NULL);
    batch->compressor = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(batch->compressor, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(batch->compressor, ZSTD_c_checksumFlag, 1);
    return batch;
}

void wl_batch_free(wl_batch *batch)
{
    ZSTD_freeCCtx(batch->compressor);
    g_string_free(batch->compressed, TRUE);
    g_string_free(batch->records, TRUE);
    g_free(batch);
}

void wl_batch_flush(wl_batch *batch)
{
    if (batch->records->len == 0)
        return;
    g_assert(batch->records->len <= WL_MAX_FRAME_BYTES);
    g_string_set_size(batch->compressed, ZSTD_compressBound(batch->records->len));
    size_t size = ZSTD_compress2(batch->compressor, batch->compressed->str, batch->compressed->len,
                                 batch->records->str, batch->records->len);
    g_assert(!ZSTD_isError(size));
    append(batch->writer, batch->compressed->str, size);
    g_string_truncate(batch->records, 0);
    batch->encoder = (wl_encoder){0};
}

static bool put(void *context, const wl_record *record)
{
    wl_batch *batch = context;
    wl_encode(&batch->encoder, record, batch->records);
    if (batch->records->len >= FLUSH_BYTES)
        wl_batch_flush(batch);
    return true;
}

wl_sink wl_batch_sink(wl_batch *batch)
{
    return (wl_sink){put, batch};
}
