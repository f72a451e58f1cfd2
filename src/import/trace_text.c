/* trace_text.c: imports the text of ftrace, atrace, systrace and `trace-cmd report`. */
#include <inttypes.h>

#include "base/error.h"
#include "capture/note.h"
#include "import/lines.h"
#include "import/text_event.h"
#include "import/trace_feed.h"

typedef enum {
    IN_TRACE,
    IN_PAGE,        /* of systrace's HTML, outside the trace */
    AT_BLOCK_START, /* a page also has blocks of JSON and of process lists */
} place;

typedef struct {
    const wl_import_job *job;
    wl_lines *lines;
    wl_trace_feed *feed;
    place place;
    bool is_page;
    uint64_t unreadable, first_unreadable;
} reader;

/* Besides "#" comments, lines that hold no event and no loss. */
static const char *const asides[] = {"=>", "TRACE:", "capturing trace", "version = "};

static bool is_header(const char *line)
{
    return g_str_has_prefix(line, "# tracer:") || g_str_has_prefix(line, "# TRACE:") ||
           (g_str_has_prefix(line, "cpus=") && g_ascii_isdigit(line[strlen("cpus=")]));
}

static bool starts_trace(const char *line)
{
    g_autofree char *copy = g_strdup(line);
    wl_text_event parsed;
    return is_header(line) || wl_parse_event_line(copy, &parsed);
}

static bool starts_page(const char *line)
{
    static const char *const openings[] = {"<!doctype html", "<html", "<!-- begin trace"};
    for (size_t i = 0; i < G_N_ELEMENTS(openings); i++)
        if (g_ascii_strncasecmp(line, openings[i], strlen(openings[i])) == 0)
            return true;
    return false;
}

static bool recognises(wl_bytes head)
{
    g_autofree char *text = wl_head_as_text(head);
    if (starts_page(g_strchug(text)))
        return true;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (size_t i = 0; lines[i]; i++)
        if (starts_trace(g_strstrip(lines[i])))
            return true;
    return false;
}

/* The number right after `label`, wherever that is in the line; else WL_UNKNOWN. */
static uint64_t number_after(const char *line, const char *label)
{
    const char *at = strstr(line, label);
    if (!at || !g_ascii_isdigit(at[strlen(label)]))
        return WL_UNKNOWN;
    return g_ascii_strtoull(at + strlen(label), NULL, 10);
}

/* "# entries-in-buffer/entries-written: 180/250   #P:8" */
static void read_comment(const reader *self, const char *line)
{
    const char *entries = strstr(line, "entries-written: ");
    if (!entries)
        return;
    wl_trace_feed_set_cpus(self->feed, number_after(entries, "#P:"));
    uint64_t kept = number_after(entries, ": ");
    uint64_t written = number_after(entries, "/");
    if (written != WL_UNKNOWN && written > kept)
        wl_trace_feed_set_overwritten(self->feed, written - kept);
}

/* The kernel writes "CPU:1 [LOST 5 EVENTS]", and trace-cmd "CPU:1 [5 EVENTS DROPPED]". */
static bool read_loss(const reader *self, const char *line)
{
    uint64_t cpu = number_after(line, "CPU:");
    bool is_dropped = g_str_has_suffix(line, "EVENTS DROPPED]");
    if (cpu == WL_UNKNOWN || !(is_dropped || strstr(line, " [LOST ")))
        return false;
    wl_trace_feed_lose(self->feed, cpu, number_after(line, is_dropped ? " [" : " [LOST "));
    return true;
}

static bool read_aside(const reader *self, const char *line)
{
    if (line[0] == '#')
        read_comment(self, line);
    else if (is_header(line))
        wl_trace_feed_set_cpus(self->feed, number_after(line, "cpus="));
    for (size_t i = 0; i < G_N_ELEMENTS(asides); i++)
        if (g_str_has_prefix(line, asides[i]))
            return true;
    return line[0] == '#' || is_header(line) || g_str_has_suffix(line, " is empty") ||
           read_loss(self, line);
}

static void count_unreadable(reader *self)
{
    if (self->unreadable++ == 0)
        self->first_unreadable = wl_lines_number(self->lines);
}

static bool read_line(reader *self, char *line, GError **error)
{
    wl_text_event parsed;
    if (!wl_parse_event_line(line, &parsed)) {
        if (line[0] && !read_aside(self, line))
            count_unreadable(self);
        return true;
    }
    if (parsed.counts_ticks && self->job->totals->events == 0)
        return wl_fail(error, WL_ERROR_FORMAT,
                       "%s:%" PRIu64 ": the times are not in seconds, as with the counter, uptime "
                       "and x86-tsc clocks; record with the trace clock set to mono or boot",
                       self->job->path, wl_lines_number(self->lines));
    if (parsed.counts_ticks) {
        count_unreadable(self);
        return true;
    }
    if (parsed.event.point && !wl_parse_event_fields(parsed.fields, &parsed.event)) {
        count_unreadable(self);
        parsed.event.point = NULL;
        wl_trace_feed_lose(self->feed, parsed.event.cpu, 0);
    }
    wl_trace_feed_add(self->feed, parsed.name, &parsed.event, parsed.task, parsed.tgid);
    return true;
}

static bool cut_suffix(char *line, const char *suffix)
{
    bool is_there = g_str_has_suffix(line, suffix);
    if (is_there)
        line[strlen(line) - strlen(suffix)] = '\0';
    return is_there;
}

/* Leaves what belongs to the trace of a line of a page. Old pages hold it as a JavaScript string.
 */
static void unwrap(reader *self, char *line)
{
    bool opens = (g_str_has_prefix(line, "<script") && strstr(line, "class=\"trace-data\"")) ||
                 g_str_has_prefix(line, "var linuxPerfData = \"");
    bool closes = cut_suffix(line, "</script>") || cut_suffix(line, "\\n\";");
    cut_suffix(line, "\\n\\");
    if (self->place == AT_BLOCK_START && g_strchomp(line)[0])
        self->place = starts_trace(line) ? IN_TRACE : IN_PAGE;
    if (self->place != IN_TRACE || opens)
        line[0] = '\0';
    g_strchomp(line);
    if (opens || closes)
        self->place = closes ? IN_PAGE : AT_BLOCK_START;
}

static void write_notes(const reader *self)
{
    wl_sink sink = self->job->sink;
    if (self->unreadable)
        wl_put_note(sink, WL_NOTE_WARNING, "unreadable-lines",
                    "%" PRIu64 " line%s of the trace could not be read, starting at line %" PRIu64
                    ". Import the .dat file if there is one, or the text as it was first saved.",
                    self->unreadable, self->unreadable == 1 ? "" : "s", self->first_unreadable);
    if (self->is_page ? self->place != IN_PAGE : wl_lines_lacks_line_end(self->lines))
        wl_put_note(sink, self->is_page ? WL_NOTE_WARNING : WL_NOTE_INFO, "trace-cut-off",
                    "The trace stops short in line %" PRIu64 ", so it may have been cut off. "
                    "Compare its size with the original's.",
                    wl_lines_number(self->lines));
}

static bool read_text(const wl_import_job *job, GError **error)
{
    g_autoptr(wl_lines) lines = wl_lines_new(job->fd);
    g_autoptr(wl_trace_feed) feed = wl_trace_feed_new(job);
    g_autoptr(GError) cause = NULL;
    reader self = {.job = job, .lines = lines, .feed = feed};
    for (char *line; (line = wl_lines_next(lines, &cause));) {
        if (!self.is_page && job->totals->events == 0 && starts_page(line)) {
            self.is_page = true;
            self.place = IN_PAGE;
        }
        if (self.is_page)
            unwrap(&self, line);
        if (!read_line(&self, line, error))
            return false;
    }
    if (cause)
        return wl_fail(error, WL_ERROR_IO, "cannot read %s after line %" PRIu64 ": %s", job->path,
                       wl_lines_number(lines), cause->message);
    if (self.is_page && job->totals->events == 0)
        return wl_fail(error, WL_ERROR_FORMAT,
                       "%s is a web page with no systrace events in it; import the page that "
                       "systrace wrote, or the trace's text",
                       job->path);
    write_notes(&self);
    return wl_trace_feed_finish(feed, error);
}

const wl_importer wl_importer_trace_text = {"ftrace, systrace or 'trace-cmd report' text",
                                            recognises, read_text};
