/* reader.c: reads the records of a .wlp file. */
#include "capture/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/error.h"
#include "base/fd.h"
#include "capture/codec.h"
#include "capture/format.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ZSTD_DCtx, ZSTD_freeDCtx)

struct wl_reader {
    GMappedFile *file;
    wl_cursor frames;
};

static bool map_file(wl_reader *reader, const char *path, GError **error)
{
    struct stat status;
    g_auto(wl_fd) fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0 || fstat(fd, &status) != 0)
        return wl_fail(error, WL_ERROR_IO, "cannot open %s: %s; %s", path, g_strerror(errno),
                       errno == EACCES
                           ? "only the user who recorded a result can read it, until "
                             "they share it with chmod or chown"
                           : "'wattline list results' shows the results in this folder");
    if (!S_ISREG(status.st_mode))
        return wl_fail(error, WL_ERROR_FORMAT,
                       "%s is not a regular file; give a .wlp file made by 'wattline record'",
                       path);
    reader->file = g_mapped_file_new_from_fd(fd, FALSE, error);
    if (!reader->file)
        g_prefix_error(error, "cannot read %s: ", path);
    return reader->file != NULL;
}

static bool read_header(wl_reader *reader, const char *path, GError **error)
{
    wl_cursor cursor = wl_cursor_over(g_mapped_file_get_contents(reader->file),
                                      g_mapped_file_get_length(reader->file));
    wl_bytes magic = wl_cursor_bytes(&cursor, WL_MAGIC_BYTES);
    uint32_t version = wl_cursor_u32(&cursor);
    if (cursor.failed || memcmp(magic.data, WL_MAGIC, WL_MAGIC_BYTES) != 0 || version == 0)
        return wl_fail(error, WL_ERROR_FORMAT,
                       "%s is not a wattline result; give a .wlp file made by 'wattline record'",
                       path);
    if (version > WL_FORMAT_VERSION)
        return wl_fail(error, WL_ERROR_FORMAT,
                       "%s is in format %u, newer than the format %d that this wattline reads; "
                       "open it with a newer wattline",
                       path, version, WL_FORMAT_VERSION);
    reader->frames = cursor;
    return true;
}

wl_reader *wl_reader_new(const char *path, GError **error)
{
    g_autoptr(wl_reader) reader = g_new0(wl_reader, 1);
    if (!map_file(reader, path, error) || !read_header(reader, path, error))
        return NULL;
    return g_steal_pointer(&reader);
}

void wl_reader_free(wl_reader *reader)
{
    g_clear_pointer(&reader->file, g_mapped_file_unref);
    g_free(reader);
}

static bool read_frame(ZSTD_DCtx *decompressor, wl_bytes frame, GByteArray *content, wl_sink sink)
{
    /* The library's "unknown" and "error" sizes are huge too. */
    unsigned long long size = ZSTD_getFrameContentSize(frame.data, frame.size);
    if (size > WL_MAX_FRAME_BYTES)
        return false;
    g_byte_array_set_size(content, (guint)size);
    return ZSTD_decompressDCtx(decompressor, content->data, size, frame.data, frame.size) == size &&
           wl_decode_all((wl_bytes){content->data, size}, sink);
}

static void note_damage(const wl_reader *reader, size_t bytes_left, wl_sink sink)
{
    size_t size = g_mapped_file_get_length(reader->file);
    g_autofree char *text =
        g_strdup_printf("The file is damaged from byte %zu of %zu, and only what comes before is "
                        "shown. Copy it again, or record again.",
                        size - bytes_left, size);
    WL_PUT(sink, NOTE, .note = {WL_NOTE_WARNING, "damaged", text});
}

void wl_reader_read(const wl_reader *reader, wl_sink sink)
{
    g_autoptr(ZSTD_DCtx) decompressor = ZSTD_createDCtx();
    g_autoptr(GByteArray) content = g_byte_array_new();
    wl_cursor frames = reader->frames;
    while (frames.left > 0) {
        size_t bytes_left = frames.left;
        size_t size = ZSTD_findFrameCompressedSize(frames.at, frames.left);
        if (ZSTD_getErrorCode(size) == ZSTD_error_srcSize_wrong)
            return; /* cut off inside this frame, which the missing end record tells */
        if (ZSTD_isError(size) ||
            !read_frame(decompressor, wl_cursor_bytes(&frames, size), content, sink)) {
            note_damage(reader, bytes_left, sink);
            return;
        }
    }
}
