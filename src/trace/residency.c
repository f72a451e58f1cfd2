/* residency.c: one CPU's sleep state, frequency and running task, written as spans of time. */
#include "trace/residency.h"

enum {
    MOST_STATES = 64 /* the kernel allows 10 */
};

static uint32_t add_track(const wl_residency *residency, wl_track_kind kind, const char *origin)
{
    g_autofree char *name = g_strdup_printf("cpu%u", residency->cpu);
    wl_track_record track = {kind, name, residency->cpu, origin, ""};
    return wl_registry_track(residency->scene->options.names, &track);
}

void wl_residency_init(wl_residency *residency, const wl_scene *scene, uint32_t cpu)
{
    const wl_held unknown = {.value = WL_NOT_KNOWN};
    *residency = (wl_residency){
        .scene = scene,
        .cpu = cpu,
        .active_label = wl_scene_label(scene, WL_STATE_ACTIVE),
        .idle_label = wl_scene_label(scene, WL_STATE_IDLE),
        .states = g_array_new(FALSE, TRUE, sizeof(wl_sleep_state)),
        .idle = unknown,
        .freq_khz = unknown,
        .tid = unknown,
    };
    if (scene->options.writes_sleep)
        residency->idle_track = add_track(residency, WL_TRACK_CPU_IDLE, "power:cpu_idle");
    if (scene->options.writes_frequency)
        residency->frequency_track =
            add_track(residency, WL_TRACK_CPU_FREQUENCY, "power:cpu_frequency");
}

void wl_residency_clear(wl_residency *residency)
{
    g_array_unref(residency->states);
}

static wl_sleep_state *state_at(const wl_residency *residency, uint64_t index)
{
    if (index >= residency->states->len)
        g_array_set_size(residency->states, (guint)index + 1);
    return &g_array_index(residency->states, wl_sleep_state, index);
}

void wl_residency_name_state(wl_residency *residency, uint32_t index, const char *name)
{
    if (index < MOST_STATES)
        *state_at(residency, index) =
            (wl_sleep_state){wl_scene_label(residency->scene, name), g_strcmp0(name, "POLL") == 0};
}

bool wl_residency_is_polling(const wl_residency *residency)
{
    return residency->idle.value < MOST_STATES &&
           state_at(residency, residency->idle.value)->is_polling;
}

void wl_residency_list_states(const wl_residency *residency)
{
    for (guint i = 0; residency->idle_track && i < residency->states->len; i++)
        if (state_at(residency, i)->label)
            WL_PUT(residency->scene->out, SPAN,
                   .span = {residency->scene->start_ns, 0, residency->idle_track,
                            state_at(residency, i)->label, i, 0, 0});
}

/* Takes the part of a value's time that is inside the recording and not yet written. */
static bool take_span(const wl_residency *residency, wl_held *held, uint64_t now_ns,
                      wl_span_record *span)
{
    uint64_t start_ns = residency->scene->start_ns;
    uint64_t from_ns = MAX(held->since_ns, start_ns);
    *span = (wl_span_record){.time_ns = from_ns,
                             .entries = held->is_fresh && held->since_ns >= start_ns};
    span->duration_ns = span->amount = MAX(now_ns, from_ns) - from_ns;
    held->since_ns = MAX(held->since_ns, now_ns);
    held->is_fresh = false;
    return span->duration_ns || span->entries;
}

static void write_idle(wl_residency *residency, uint64_t now_ns)
{
    wl_span_record span;
    uint64_t state = residency->idle.value;
    if (!take_span(residency, &residency->idle, now_ns, &span) || !residency->idle_track ||
        state == WL_NOT_KNOWN)
        return;
    if (state != WL_IDLE_EXIT && !state_at(residency, state)->label) {
        g_autofree char *name = g_strdup_printf("state%u", (unsigned)state);
        wl_residency_name_state(residency, (uint32_t)state, name);
    }
    span.track = residency->idle_track;
    span.state =
        state == WL_IDLE_EXIT ? residency->active_label : state_at(residency, state)->label;
    span.number = state == WL_IDLE_EXIT ? WL_UNKNOWN : state;
    WL_PUT(residency->scene->out, SPAN, .span = span);
}

static void write_frequency(wl_residency *residency, uint64_t now_ns)
{
    wl_span_record span;
    if (!take_span(residency, &residency->freq_khz, now_ns, &span) || !residency->frequency_track)
        return;
    span.track = residency->frequency_track;
    span.number = residency->freq_khz.value;
    if (residency->idle.value != WL_NOT_KNOWN)
        span.state =
            residency->idle.value == WL_IDLE_EXIT ? residency->active_label : residency->idle_label;
    WL_PUT(residency->scene->out, SPAN, .span = span);
}

static void write_task(wl_residency *residency, uint64_t now_ns)
{
    wl_span_record span;
    uint64_t tid = residency->tid.value;
    if (take_span(residency, &residency->tid, now_ns, &span) && tid && tid != WL_NOT_KNOWN &&
        !residency->task.is_sampled)
        WL_PUT(residency->scene->out, CPU_TIME,
               .cpu_time = {span.time_ns, span.duration_ns, residency->task.thread, residency->cpu,
                            0, span.amount});
}

void wl_residency_set_idle(wl_residency *residency, uint64_t now_ns, uint64_t state)
{
    if (state == WL_IDLE_EXIT && residency->idle.value == WL_IDLE_EXIT)
        return;
    write_frequency(residency, now_ns);
    write_idle(residency, now_ns);
    residency->idle.value = state < MOST_STATES || state == WL_IDLE_EXIT ? state : WL_NOT_KNOWN;
    residency->idle.is_fresh = true;
}

void wl_residency_set_frequency(wl_residency *residency, uint64_t now_ns, uint64_t freq_khz)
{
    if (freq_khz == residency->freq_khz.value)
        return;
    write_frequency(residency, now_ns);
    residency->freq_khz.value = freq_khz;
    residency->freq_khz.is_fresh = true;
}

void wl_residency_set_task(wl_residency *residency, uint64_t now_ns, uint64_t tid, const char *name)
{
    write_task(residency, now_ns);
    residency->tid.value = tid;
    if (tid && tid != WL_NOT_KNOWN)
        residency->task = wl_scene_task(residency->scene, tid, name);
}

void wl_residency_flush(wl_residency *residency, uint64_t now_ns)
{
    write_frequency(residency, now_ns);
    write_idle(residency, now_ns);
    write_task(residency, now_ns);
}
