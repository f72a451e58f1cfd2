/* import.c: the table of importers, and running the one that fits a file. */
#include "import/import.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/fd.h"
#include "capture/format.h"
#include "import/importer.h"
#include "import/isolate.h"

/* Those that go by a magic number come before those that guess. */
static const wl_importer *const importers[] = {&wl_importer_trace_dat, &wl_importer_trace_text};

/* Files that are often taken for a trace. */
static const struct {
    const char *magic, *advice;
} near_misses[] = {
    {WL_MAGIC, "is a wattline result already; read it with 'wattline report'"},
    {"\x1f\x8b", "is compressed; unpack it with gunzip first"},
    {"\x28\xb5\x2f\xfd", "is compressed; unpack it with unzstd first"},
    {"\xfd\x37zXZ", "is compressed; unpack it with unxz first"},
    {"PK\x03\x04", "is an archive; unpack it with unzip first"},
    {"TRACE:\nx", "is a compressed atrace dump; unpack it with 'systrace --from-file', or record "
                  "without -z"},
};

enum {
    HEAD_BYTES = 64 << 10
};

struct wl_input {
    char *path;
    wl_fd fd;
    struct stat status;
    const wl_importer *importer;
};

static bool fail_to_read(const char *path, GError **error)
{
    return wl_fail(error, WL_ERROR_IO, "cannot read %s: %s", path, g_strerror(errno));
}

static bool fail_unknown_kind(const char *path, wl_bytes head, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(near_misses); i++)
        if (wl_bytes_start_with(head, near_misses[i].magic))
            return wl_fail(error, WL_ERROR_FORMAT, "%s %s", path, near_misses[i].advice);
    g_autoptr(GString) kinds = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(importers); i++)
        g_string_append_printf(kinds, "%s%s", i ? "; " : "", importers[i]->description);
    return wl_fail(error, WL_ERROR_FORMAT, "%s is not a kind of file that wattline imports (%s)",
                   path, kinds->str);
}

static bool choose_importer(wl_input *input, GError **error)
{
    g_autofree uint8_t *start = g_malloc(HEAD_BYTES);
    ssize_t size = pread(input->fd, start, HEAD_BYTES, 0);
    if (size < 0)
        return fail_to_read(input->path, error);
    if (size == 0)
        return wl_fail(error, WL_ERROR_FORMAT, "%s is empty; record or copy it again", input->path);
    wl_bytes head = {start, (size_t)size};
    for (size_t i = 0; i < G_N_ELEMENTS(importers) && !input->importer; i++)
        if (importers[i]->recognises(head))
            input->importer = importers[i];
    return input->importer || fail_unknown_kind(input->path, head, error);
}

static bool open_file(wl_input *input, GError **error)
{
    /* Without O_NONBLOCK, opening a FIFO waits for a writer. */
    input->fd = open(input->path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (input->fd < 0 || fstat(input->fd, &input->status) != 0)
        return fail_to_read(input->path, error);
    if (S_ISDIR(input->status.st_mode))
        return wl_fail(error, WL_ERROR_IO, "%s is a folder; name the trace in it", input->path);
    return S_ISREG(input->status.st_mode) ||
           wl_fail(error, WL_ERROR_IO, "%s is a pipe or a device; save the trace to a file first",
                   input->path);
}

wl_input *wl_input_open(const char *path, GError **error)
{
    g_autoptr(wl_input) input = g_new0(wl_input, 1);
    input->path = g_strdup(path);
    return open_file(input, error) && choose_importer(input, error) ? g_steal_pointer(&input)
                                                                    : NULL;
}

void wl_input_free(wl_input *input)
{
    wl_fd_clear(&input->fd);
    g_free(input->path);
    g_free(input);
}

bool wl_input_is_at(const wl_input *input, const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_dev == input->status.st_dev &&
           status.st_ino == input->status.st_ino;
}

typedef struct {
    const wl_input *input;
    wl_writer *writer;
    wl_sink file;
    wl_import_totals totals;
} conversion;

static bool put_counting_warnings(void *context, const wl_record *record)
{
    conversion *self = context;
    self->totals.warnings +=
        record->type == WL_RECORD_NOTE && record->note.level == WL_NOTE_WARNING;
    return self->file.put(self->file.context, record);
}

static bool convert(void *context, GError **error)
{
    conversion *self = context;
    g_autoptr(wl_batch) batch = wl_batch_new(self->writer);
    self->file = wl_batch_sink(batch);
    wl_import_job job = {
        self->input->path, self->input->fd, {put_counting_warnings, self}, &self->totals};
    g_autofree char *name = g_filename_display_basename(job.path);
    WL_PUT(job.sink, PROPERTY, .property = {WL_PROPERTY_VERSION, WL_VERSION});
    WL_PUT(job.sink, PROPERTY, .property = {WL_PROPERTY_TARGET, name});
    WL_PUT(job.sink, PROPERTY, .property = {WL_PROPERTY_ANALYSIS, "import"});
    if (!self->input->importer->read(&job, error))
        return false;
    wl_batch_flush(batch);
    return wl_writer_check(self->writer, error);
}

bool wl_import(const wl_input *input, wl_writer *writer, wl_import_totals *totals, GError **error)
{
    conversion self = {.input = input, .writer = writer};
    if (!wl_run_isolated(convert, &self, sizeof self, input->path, error))
        return false;
    *totals = self.totals;
    return true;
}
