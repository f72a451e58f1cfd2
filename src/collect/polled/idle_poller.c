/* idle_poller.c: writes each CPU's sleep states from the kernel's totals. */
#include "collect/polled/idle_poller.h"

#include "capture/note.h"
#include "collect/polled/idle_ledger.h"
#include "platform/sensors/cpu_power.h"

enum {
    /* Each CPU has about ten files, so a large machine is read less often. */
    CPUS_PER_TICK = 16
};

typedef struct {
    const wl_recording *recording;
    const GArray *states;
    uint32_t track;
    wl_idle_ledger ledger;
} polled_cpu;

struct wl_idle_poller {
    const wl_recording *recording;
    wl_troubles *troubles;
    wl_idle_counters *counters;
    polled_cpu *cpus;
};

static void put_part(void *context, const wl_idle_part *part)
{
    const polled_cpu *cpu = context;
    const char *name = part->state == WL_LEDGER_ACTIVE ? WL_STATE_ACTIVE : WL_STATE_IDLE;
    if (part->state >= 0)
        name = g_array_index(cpu->states, wl_idle_state, part->state).name;
    uint32_t state = wl_registry_label(cpu->recording->names, name);
    WL_PUT(cpu->recording->sink, SPAN,
           .span = {part->time_ns, part->duration_ns, cpu->track, state,
                    part->state >= 0 ? (uint64_t)part->state : WL_UNKNOWN, part->amount_ns,
                    part->entries});
}

wl_idle_poller *wl_idle_poller_new(const wl_recording *recording, wl_troubles *troubles)
{
    const wl_machine *machine = recording->machine;
    wl_idle_poller *poller = g_new(wl_idle_poller, 1);
    *poller = (wl_idle_poller){recording, troubles, wl_idle_counters_new(machine),
                               g_new0(polled_cpu, machine->cpus->len)};
    for (guint i = 0; i < machine->cpus->len; i++) {
        polled_cpu *cpu = &poller->cpus[i];
        uint32_t number = wl_machine_cpu(machine, i)->number;
        g_autofree char *name = g_strdup_printf("cpu%u", number);
        cpu->recording = recording;
        cpu->states = wl_idle_counters_states(poller->counters, i);
        wl_track_record track = {WL_TRACK_CPU_IDLE, name, number,
                                 cpu->states->len ? "cpuidle" : "/proc/stat", ""};
        cpu->track = wl_registry_track(recording->names, &track);
        cpu->ledger.put = put_part;
        cpu->ledger.context = cpu;
    }
    if (!wl_idle_counters_refresh(poller->counters))
        wl_put_note(recording->sink, WL_NOTE_WARNING, "active-time-hidden",
                    "/proc/stat cannot be read, so active time cannot be told from a sleep that "
                    "has not ended, and both are unknown. Run as root to see them.");
    return poller;
}

void wl_idle_poller_free(wl_idle_poller *poller)
{
    wl_idle_counters_free(poller->counters);
    g_free(poller->cpus);
    g_free(poller);
}

void wl_idle_poller_tick(wl_idle_poller *poller, const wl_tick *tick)
{
    const wl_machine *machine = poller->recording->machine;
    if (!wl_tick_is_due(tick, (machine->cpus->len + CPUS_PER_TICK - 1) / CPUS_PER_TICK))
        return;
    bool has_stat = wl_idle_counters_refresh(poller->counters);
    for (guint i = 0; i < machine->cpus->len; i++) {
        polled_cpu *cpu = &poller->cpus[i];
        wl_idle_totals totals;
        bool is_read = wl_idle_counters_read(poller->counters, i, &totals);
        bool is_sound = is_read && wl_idle_ledger_advance(&cpu->ledger, tick->now_ns, &totals);
        if (!is_read || tick->is_last)
            wl_idle_ledger_close(&cpu->ledger);
        if (!is_sound && (has_stat || cpu->states->len))
            wl_troubles_add_cpu(poller->troubles, WL_TROUBLE_CPU_GAP,
                                wl_machine_cpu(machine, i)->number);
    }
}
