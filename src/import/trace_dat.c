/* trace_dat.c: imports trace-cmd's .dat files. The buffers are never closed: the process that reads
 * them ends right after. */
#include <inttypes.h>

#include "base/error.h"
#include "capture/note.h"
#include "import/isolate.h"
#include "import/text_event.h"
#include "import/trace_feed.h"
#include "import/tracecmd.h"
#include "trace/decoder.h"

#define MAGIC "\x17\x08\x44tracing"

enum {
    RECORDS_PER_HEARTBEAT = 4096,
    NS_PER_UPTIME_TICK = 10 * 1000 * 1000,
};

static const struct {
    const char *name;
    uint64_t tick_ns; /* 0 if the file cannot tell */
} clocks[] = {
    {"local", 1},   {"global", 1},   {"perf", 1},
    {"mono", 1},    {"mono_raw", 1}, {"boot", 1},
    {"tai", 1},     {"tsc2nsec", 1}, {"uptime", NS_PER_UPTIME_TICK},
    {"counter", 0}, {"x86-tsc", 0},  {"ppc-tb", 0},
};

/* How far a buffer has been read on one CPU. */
typedef struct {
    uint64_t first_offset, last_offset;
    bool has_begun;
} stream;

typedef struct {
    wl_dat_buffer *handle;
    uint64_t tick_ns; /* 0 until its first record */
    stream streams[WL_TRACKER_MAX_CPUS];
} buffer;

typedef struct {
    struct tep_event *format;
    wl_trace_decoder decoder; /* its point is NULL if the event is not used */
    const buffer *source;     /* two buffers may hold the same firings, so only one is used */
} event_kind;

typedef struct {
    const wl_import_job *job;
    wl_tracecmd calls;
    struct tep_handle *tep;
    wl_trace_feed *feed;
    GHashTable *buffers; /* buffer, by handle */
    GHashTable *kinds;   /* event_kind, by id */
    GHashTable *strings; /* by address */
    struct tep_record *record;
    uint64_t records, undecodable, duplicates;
    bool counts_ticks;
    GError *error;
} reader;

static void clear_reader(reader *self)
{
    g_clear_pointer(&self->feed, wl_trace_feed_free);
    g_hash_table_unref(self->buffers);
    g_hash_table_unref(self->kinds);
    g_hash_table_unref(self->strings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(reader, clear_reader)

static bool fail_damaged(const reader *self, GError **error)
{
    return wl_fail(error, WL_ERROR_FORMAT,
                   "%s is a trace-cmd file, but is cut off, damaged or of a newer format; copy it "
                   "again, or import the output of 'trace-cmd report -t'",
                   self->job->path);
}

/* `trace-cmd extract` can name the wrong clock, but it also saves the kernel's statistics, whose
 * times have a fraction only if the clock counts nanoseconds. */
static bool statistics_count_ticks(const reader *self, wl_dat_buffer *top)
{
    const char *text = self->calls.get_cpustats ? self->calls.get_cpustats(top) : NULL;
    return text && g_regex_match_simple("now ts: *[0-9]+\n", text, G_REGEX_RAW, 0);
}

static bool read_clock(reader *self, buffer *from)
{
    const char *name =
        self->calls.get_trace_clock ? self->calls.get_trace_clock(from->handle) : "unknown";
    size_t i = 0;
    /* Old files name no clock, and used the default. */
    while (name && i < G_N_ELEMENTS(clocks) && strcmp(clocks[i].name, name) != 0)
        i++;
    from->tick_ns = i < G_N_ELEMENTS(clocks) ? clocks[i].tick_ns : 1;
    if (self->counts_ticks && from->tick_ns == 1 && g_strcmp0(name, "tsc2nsec") != 0) {
        from->tick_ns = 0;
        name = "counter, uptime or x86-tsc";
    }
    if (!from->tick_ns)
        return wl_fail(&self->error, WL_ERROR_FORMAT,
                       "%s was recorded with the %s clock, whose ticks have no known length; "
                       "record with 'trace-cmd record -C mono'",
                       self->job->path, name);
    if (i == G_N_ELEMENTS(clocks) || from->tick_ns > 1)
        wl_put_note(self->job->sink, WL_NOTE_WARNING, "trace-clock",
                    "The trace's clock %s. Record with 'trace-cmd record -C mono'.",
                    from->tick_ns > 1 ? "ticks only every 10 ms, so shorter states are missed"
                                      : "is not known, and is taken to count nanoseconds");
    return true;
}

/* libtraceevent looks a string's address up only while it prints the event. */
static char *print_string(const reader *self)
{
    const event_kind *kind =
        g_hash_table_lookup(self->kinds, GINT_TO_POINTER(tep_data_type(self->tep, self->record)));
    struct trace_seq text;
    trace_seq_init(&text);
    tep_print_event(self->tep, &text, self->record, "%s", TEP_PRINT_INFO);
    trace_seq_terminate(&text);
    wl_trace_event event = {.point = kind->decoder.point};
    char *string = wl_parse_event_fields(text.buffer, &event) ? g_strdup(event.texts[0]) : NULL;
    trace_seq_destroy(&text);
    return string;
}

static const char *name_address(void *context, uint64_t address, bool is_function)
{
    reader *self = context;
    if (is_function)
        return tep_find_function(self->tep, address);
    if (!g_hash_table_contains(self->strings, &address))
        g_hash_table_insert(self->strings, g_memdup2(&address, sizeof address), print_string(self));
    return g_hash_table_lookup(self->strings, &address);
}

static event_kind *find_kind(reader *self, const buffer *from)
{
    int id = tep_data_type(self->tep, self->record);
    event_kind *kind = g_hash_table_lookup(self->kinds, GINT_TO_POINTER(id));
    struct tep_event *format = kind ? NULL : tep_find_event(self->tep, id);
    if (!format || !g_utf8_validate(format->name, -1, NULL))
        return kind;
    kind = g_new0(event_kind, 1);
    *kind = (event_kind){.format = format, .source = from};
    g_hash_table_insert(self->kinds, GINT_TO_POINTER(id), kind);
    const wl_tracepoint *point = wl_find_tracepoint(format->name);
    if (point && !wl_trace_decoder_init(&kind->decoder, point, format)) {
        kind->decoder.point = NULL;
        wl_put_note(self->job->sink, WL_NOTE_WARNING, "event-layout",
                    "The trace's %s events lack a field that wattline needs, and were only "
                    "counted. Try importing the output of 'trace-cmd report -t'.",
                    point->name);
    }
    return kind;
}

static void count_undecodable(reader *self)
{
    self->undecodable++;
    wl_trace_feed_lose(self->feed, (uint64_t)self->record->cpu, 0);
}

static void add_record(reader *self, const buffer *from)
{
    struct tep_record *record = self->record;
    if (record->missed_events)
        wl_trace_feed_lose(self->feed, (uint64_t)record->cpu,
                           record->missed_events > 0 ? (uint64_t)record->missed_events
                                                     : WL_UNKNOWN);
    event_kind *kind = find_kind(self, from);
    if (!kind) {
        count_undecodable(self);
        return;
    }
    wl_trace_event event = {.time_ns = record->ts * from->tick_ns, .cpu = (uint32_t)record->cpu};
    wl_bytes bytes = {record->data, (size_t)MAX(record->size, 0)};
    if (kind->decoder.point && kind->source != from) {
        self->duplicates++;
    } else if (kind->decoder.point &&
               !wl_trace_decode(&kind->decoder, bytes, name_address, self, &event)) {
        count_undecodable(self);
        event = (wl_trace_event){.time_ns = event.time_ns, .cpu = event.cpu};
    }
    wl_trace_feed_add(self->feed, kind->format->name, &event,
                      tep_data_comm_from_pid(self->tep, (int)event.tid), 0);
}

/* A damaged length can send the library round in circles. */
static bool advance(buffer *from, const struct tep_record *record)
{
    if (record->cpu < 0 || record->cpu >= WL_TRACKER_MAX_CPUS)
        return false;
    stream *cpu = &from->streams[record->cpu];
    if (cpu->has_begun && record->offset <= cpu->last_offset)
        return false;
    *cpu = (stream){cpu->has_begun ? cpu->first_offset : record->offset, record->offset, true};
    return true;
}

static int visit(wl_dat_buffer *handle, struct tep_record *record, int position, void *context)
{
    (void)position;
    reader *self = context;
    buffer *from = g_hash_table_lookup(self->buffers, handle);
    if (self->error || (!from->tick_ns && !read_clock(self, from)))
        return -1;
    if (!advance(from, record)) {
        fail_damaged(self, &self->error);
        return -1;
    }
    if (self->records++ % RECORDS_PER_HEARTBEAT == 0)
        wl_isolated_progress();
    self->record = record;
    add_record(self, from);
    return 0;
}

/* The library ends a CPU's events in silence at a page that it cannot read or unpack. Format 7
 * lists only the CPUs that have data, so sizes and streams are matched by order, not by number. */
static bool was_read_whole(const reader *self, wl_dat_buffer *handle)
{
    if (!self->calls.get_cpu_file_size || !self->calls.page_size)
        return true;
    const buffer *from = g_hash_table_lookup(self->buffers, handle);
    const stream *next = from->streams;
    const stream *end = next + WL_TRACKER_MAX_CPUS;
    uint64_t slack_bytes = 2 * (uint64_t)self->calls.page_size(handle);
    for (int i = 0; i < MIN(tep_get_cpus(self->tep), WL_TRACKER_MAX_CPUS); i++) {
        uint64_t size = self->calls.get_cpu_file_size(handle, i);
        if (size == UINT64_MAX || size <= slack_bytes)
            continue;
        while (next < end && next->last_offset - next->first_offset < size - slack_bytes)
            next++;
        if (next++ == end)
            return false;
    }
    return true;
}

/* "Linux HOST RELEASE MACHINE" */
static void describe_machine(const reader *self, wl_dat_buffer *handle)
{
    const char *uname = self->calls.get_uname ? self->calls.get_uname(handle) : NULL;
    g_autofree char *valid = g_utf8_make_valid(uname ? uname : "", -1);
    g_auto(GStrv) words = g_strsplit(g_strstrip(valid), " ", -1);
    if (g_strv_length(words) != 4)
        return;
    WL_PUT(self->job->sink, PROPERTY, .property = {WL_PROPERTY_KERNEL, words[2]});
    WL_PUT(self->job->sink, PROPERTY, .property = {WL_PROPERTY_ARCH, words[3]});
}

/* The main buffer first; NULL if any cannot be opened. */
static GPtrArray *open_buffers(reader *self)
{
    wl_dat_buffer *top = self->calls.open_fd(self->job->fd, WL_DAT_NO_PLUGINS);
    g_autoptr(GPtrArray) handles = g_ptr_array_new();
    for (int i = -1; top && i < self->calls.buffer_instances(top); i++) {
        wl_dat_buffer *handle = i < 0 ? top : self->calls.buffer_instance_handle(top, i);
        if (!handle)
            return NULL;
        buffer *opened = g_new0(buffer, 1);
        opened->handle = handle;
        g_hash_table_insert(self->buffers, handle, opened);
        g_ptr_array_add(handles, handle);
    }
    return top ? g_steal_pointer(&handles) : NULL;
}

static void write_notes(const reader *self)
{
    if (self->undecodable)
        wl_put_note(self->job->sink, WL_NOTE_WARNING, "damaged-events",
                    "Events that fit none of the trace's formats were left out (%" PRIu64
                    " in all). The file may be damaged; copy it again.",
                    self->undecodable);
    if (self->duplicates)
        wl_put_note(self->job->sink, WL_NOTE_WARNING, "several-buffers",
                    "Some kinds of event are in several buffers, and only one was used for each "
                    "(%" PRIu64 " left out). Record each kind in one instance.",
                    self->duplicates);
}

static bool read_dat(const wl_import_job *job, GError **error)
{
    g_auto(reader) self = {.job = job,
                           .buffers = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                           .kinds = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                           .strings =
                               g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free)};
    if (!wl_tracecmd_load(&self.calls, error))
        return false;
    wl_isolated_progress();
    g_autoptr(GPtrArray) opened = open_buffers(&self);
    if (!opened)
        return fail_damaged(&self, error);
    wl_dat_buffer **handles = (wl_dat_buffer **)opened->pdata;
    self.tep = self.calls.get_tep(handles[0]);
    self.feed = wl_trace_feed_new(job);
    wl_trace_feed_set_cpus(self.feed, (uint64_t)tep_get_cpus(self.tep));
    self.counts_ticks = statistics_count_ticks(&self, handles[0]);
    describe_machine(&self, handles[0]);
    int status = self.calls.iterate_events_multi(handles, (int)opened->len, visit, &self);
    if (self.error) {
        g_propagate_error(error, self.error);
        return false;
    }
    for (guint i = 0; i < opened->len; i++)
        if (status < 0 || !was_read_whole(&self, handles[i]))
            return fail_damaged(&self, error);
    write_notes(&self);
    return wl_trace_feed_finish(self.feed, error);
}

static bool recognises(wl_bytes head)
{
    return wl_bytes_start_with(head, MAGIC);
}

const wl_importer wl_importer_trace_dat = {"trace-cmd .dat", recognises, read_dat};
