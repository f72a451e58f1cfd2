/* probes.c: opens the tracepoints that a recording needs, and turns their samples into trace
 * events. */
#include "collect/probes.h"

#include <inttypes.h>

#include "base/error.h"
#include "capture/note.h"
#include "platform/perf_access.h"
#include "platform/tracefs.h"
#include "symbols/kallsyms.h"
#include "trace/decoder.h"
#include "trace/firings.h"

enum {
    /* Each event takes this much of a ring however little it copies, and a full ring wakes us. The
     * caller that matters is near the top of the stack. */
    TIMER_STACK_BYTES = 32 << 10,
    WAKING_STACK_BYTES = 16 << 10,
    KERNEL_FRAMES = 32,
    EVENTS_PER_S = 2000,
};

typedef struct {
    wl_probes *owner;
    wl_trace_decoder decoder;
    uint64_t count;
} probe;

struct wl_probes {
    wl_recording *recording;
    wl_probe_listener listener;
    struct tep_handle *formats;
    wl_kallsyms *symbols; /* may be NULL */
    char *timer_filter;   /* likewise */
    GHashTable *strings;  /* that events point to, by address */
    GPtrArray *all;       /* probe */
};

bool wl_can_trace(const wl_machine *machine, GError **error)
{
    g_auto(wl_fd) tracefs = wl_tracefs_open();
    g_autofree char *format = wl_tracefs_format(tracefs, "sched", "sched_switch");
    if (!format)
        return wl_fail(
            error, WL_ERROR_PERMISSION, "the kernel's tracepoints cannot be read; %s",
            geteuid()
                ? "run as root"
                : "use a kernel with CONFIG_FTRACE, and in a container add '--cap-add SYS_ADMIN'");
    int cause = wl_perf_try_scope(machine, WL_PERF_SYSTEM);
    g_autofree char *reason = NULL, *remedy = NULL;
    if (cause)
        wl_perf_explain(machine, WL_PERF_SYSTEM, cause, &reason, &remedy);
    return !cause || wl_fail(error, WL_ERROR_PERMISSION, "%s; %s", reason, remedy);
}

static const char *name_address(void *context, uint64_t address, bool is_function)
{
    const wl_probes *probes = context;
    if (!is_function)
        return g_hash_table_lookup(probes->strings, GSIZE_TO_POINTER(address));
    return probes->symbols ? wl_kallsyms_find(probes->symbols, address) : NULL;
}

/* The first of these names that a function of the sample's kernel stack contains, from the inside.
 */
static const char *first_in_kernel_stack(wl_probes *probes, const wl_sample *sample,
                                         const char *const *names)
{
    wl_cursor chain = wl_cursor_over(sample->kernel_chain.data, sample->kernel_chain.size);
    while (chain.left > 0) {
        const char *function = name_address(probes, wl_cursor_u64(&chain) - 1, true);
        for (const char *const *name = names; function && *name; name++)
            if (strstr(function, *name))
                return *name;
    }
    return NULL;
}

static void read_kernel_stack(wl_probes *probes, const wl_sample *sample, wl_trace_event *event)
{
    /* A periodic timer is started again when its task collects the last expiry. */
    static const char *const collecting[] = {"timerfd_read", "timerfd_gettime", "dequeue_signal",
                                             "get_signal",   "posixtimer_",     NULL};
    /* A local socket delivers in a soft interrupt that the sender itself runs. */
    static const char *const contexts[] = {"local_bh_enable", "irq_exit",  "sysvec_", "_interrupt",
                                           "handle_irq",      "ksoftirqd", NULL};
    if (event->point->type == WL_TRACE_TIMER_START)
        event->is_rearming = first_in_kernel_stack(probes, sample, collecting) != NULL;
    else if (event->is_in_interrupt && event->tid)
        event->is_in_interrupt = first_in_kernel_stack(probes, sample, contexts) != contexts[0];
}

static void on_sample(void *context, wl_sample *sample)
{
    probe *self = context;
    wl_probes *probes = self->owner;
    wl_trace_event event = {.time_ns = sample->time_ns, .cpu = sample->cpu};
    if (!wl_trace_decode(&self->decoder, sample->raw, name_address, probes, &event))
        return;
    self->count += sample->time_ns >= probes->recording->start_ns;
    if (sample->kernel_chain.size)
        read_kernel_stack(probes, sample, &event);
    probes->listener.on_event(probes->listener.context, &event, sample);
}

static void on_other(void *context, guint cpu_index, const wl_perf_record *record)
{
    const wl_probe_listener *listener = &((probe *)context)->owner->listener;
    listener->on_other(listener->context, cpu_index, record);
}

/* Most timers that start are the kernel's own, which need no stack. */
static char *filter_for_user_timers(const wl_kallsyms *symbols)
{
    GString *filter = g_string_new(NULL);
    for (const wl_user_timer *timer = wl_user_timers; symbols && timer->callback; timer++) {
        /* With control-flow integrity, a pointer leads to a stub of the same name. */
        for (uint64_t address = 0; (address = wl_kallsyms_next(symbols, timer->callback, address));)
            g_string_append_printf(filter, "%sfunction == 0x%" PRIx64, filter->len ? " || " : "",
                                   address);
    }
    return g_string_free(filter, filter->len == 0);
}

static void request_stacks(wl_event_request *request, const wl_settings *settings,
                           uint32_t most_bytes)
{
    wl_sample_request_stack(&request->attr, settings);
    request->attr.sample_stack_user = MIN(request->attr.sample_stack_user, most_bytes);
    request->attr.sample_type |= PERF_SAMPLE_CALLCHAIN;
    request->attr.exclude_callchain_user = 1;
    request->attr.sample_max_stack = KERNEL_FRAMES;
}

static void add_probe(wl_probes *probes, int tracefs, const wl_tracepoint *point)
{
    g_autofree char *text = wl_tracefs_format(tracefs, point->group, point->name);
    /* Only the fields matter, so it is no failure if the way to print them is not understood. */
    if (text)
        tep_parse_event(probes->formats, text, strlen(text), point->group);
    struct tep_event *format = tep_find_event_by_name(probes->formats, point->group, point->name);
    probe fresh = {.owner = probes};
    if (!format || !wl_trace_decoder_init(&fresh.decoder, point, format))
        return;
    wl_event_request request = {
        .attr = {.type = PERF_TYPE_TRACEPOINT,
                 .config = (uint64_t)format->id,
                 .sample_period = 1,
                 .sample_type = PERF_SAMPLE_RAW},
        .name = point->name,
        .is_system_wide = true,
        .samples_per_s = EVENTS_PER_S,
        .context = g_memdup2(&fresh, sizeof fresh),
        .on_sample = on_sample,
        .on_other = probes->all->len == 0 ? on_other : NULL,
    };
    if (point->type == WL_TRACE_TIMER_START) {
        request.filter = probes->timer_filter;
        request_stacks(&request, probes->recording->settings, TIMER_STACK_BYTES);
    } else if (point->type == WL_TRACE_WAKING) {
        request_stacks(&request, probes->recording->settings, WAKING_STACK_BYTES);
    }
    g_ptr_array_add(probes->all, request.context);
    wl_events_request(probes->recording->events, &request);
}

static void load_symbols(wl_probes *probes)
{
    g_autoptr(GError) error = NULL;
    probes->symbols = wl_kallsyms_read("/proc/kallsyms", &error);
    probes->timer_filter = filter_for_user_timers(probes->symbols);
    if (error)
        wl_put_note(probes->recording->sink, WL_NOTE_WARNING, "kernel-symbols",
                    "Timers have neither names nor owners: %s.", error->message);
}

wl_probes *wl_probes_new(wl_recording *recording, unsigned types, wl_probe_listener listener)
{
    wl_probes *probes = g_new0(wl_probes, 1);
    probes->recording = recording;
    probes->listener = listener;
    probes->all = g_ptr_array_new_with_free_func(g_free);
    tep_set_loglevel(TEP_LOG_NONE);
    probes->formats = tep_alloc();
    if (types & 1U << WL_TRACE_TIMER)
        load_symbols(probes);
    g_auto(wl_fd) tracefs = wl_tracefs_open();
    probes->strings = wl_tracefs_strings(tracefs);
    for (size_t i = 0; i < wl_tracepoint_count; i++)
        if (types & 1U << wl_tracepoints[i].type)
            add_probe(probes, tracefs, &wl_tracepoints[i]);
    return probes;
}

void wl_probes_free(wl_probes *probes)
{
    g_ptr_array_unref(probes->all);
    g_hash_table_unref(probes->strings);
    g_free(probes->timer_filter);
    g_clear_pointer(&probes->symbols, wl_kallsyms_free);
    tep_free(probes->formats);
    g_free(probes);
}

bool wl_probes_have(const wl_probes *probes, wl_trace_type type)
{
    for (guint i = 0; i < probes->all->len; i++)
        if (((const probe *)probes->all->pdata[i])->decoder.point->type == type)
            return true;
    return false;
}

void wl_probes_write_counts(const wl_probes *probes)
{
    for (guint i = 0; i < probes->all->len; i++) {
        const probe *next = probes->all->pdata[i];
        g_autofree char *key = g_strconcat(WL_STAT_COUNT_PREFIX, next->decoder.point->name, NULL);
        WL_PUT(probes->recording->sink, STAT, .stat = {key, next->count});
    }
}
