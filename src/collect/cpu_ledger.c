/* cpu_ledger.c: checks sampled time against the time that threads really spent on a CPU. */
#include "collect/cpu_ledger.h"

typedef struct {
    wl_thread *thread; /* held; NULL while the CPU runs nothing that we follow */
    uint64_t since_ns;
} cpu_state;

struct wl_cpu_ledger {
    wl_recording *recording;
    uint64_t period_ns;
    bool is_kernel_hidden;
    cpu_state *cpus;
    GPtrArray *listed; /* held threads whose accounts may be open */
    uint64_t settled_ns;
    /* Time that samples claimed beyond what their threads used. A short thread gets either a whole
     * period or nothing, so one thread's excess stands for what others lack. */
    uint64_t excess_ns;
};

wl_cpu_ledger *wl_cpu_ledger_new(wl_recording *recording, uint64_t period_ns, bool is_kernel_hidden)
{
    wl_cpu_ledger *ledger = g_new0(wl_cpu_ledger, 1);
    ledger->recording = recording;
    ledger->period_ns = period_ns;
    ledger->is_kernel_hidden = is_kernel_hidden;
    ledger->cpus = g_new0(cpu_state, recording->machine->cpus->len);
    ledger->listed = g_ptr_array_new_with_free_func((GDestroyNotify)wl_thread_release);
    return ledger;
}

void wl_cpu_ledger_free(wl_cpu_ledger *ledger)
{
    for (guint i = 0; i < ledger->recording->machine->cpus->len; i++)
        g_clear_pointer(&ledger->cpus[i].thread, wl_thread_release);
    g_ptr_array_unref(ledger->listed);
    g_free(ledger->cpus);
    g_free(ledger);
}

static void charge(wl_cpu_ledger *ledger, cpu_state *cpu, uint64_t now_ns)
{
    uint64_t since_ns = MAX(cpu->since_ns, ledger->recording->start_ns);
    cpu->since_ns = MAX(cpu->since_ns, now_ns);
    if (!cpu->thread || now_ns < since_ns)
        return;
    wl_cpu_account *account = &cpu->thread->account;
    account->used_ns += now_ns - since_ns;
    account->unsampled_ns += (int64_t)(now_ns - since_ns);
    if (!account->is_listed)
        g_ptr_array_add(ledger->listed, wl_thread_hold(cpu->thread));
    account->is_listed = true;
}

static void hand_over(wl_cpu_ledger *ledger, cpu_state *cpu, wl_thread *next, uint64_t now_ns)
{
    charge(ledger, cpu, now_ns);
    g_clear_pointer(&cpu->thread, wl_thread_release);
    cpu->thread = next ? wl_thread_hold(next) : NULL;
}

static wl_thread *followed_thread(const wl_cpu_ledger *ledger, const wl_perf_record *record)
{
    if (record->pid == 0)
        return NULL; /* the idle task */
    wl_thread *thread = wl_tasks_thread(ledger->recording->tasks, record->pid, record->tid);
    return thread->process->is_target ? thread : NULL;
}

void wl_cpu_ledger_update(wl_cpu_ledger *ledger, guint cpu_index, const wl_perf_record *record)
{
    cpu_state *cpu = &ledger->cpus[cpu_index];
    bool is_switch =
        record->type == PERF_RECORD_SWITCH || record->type == PERF_RECORD_SWITCH_CPU_WIDE;
    bool is_exec = record->type == PERF_RECORD_COMM && (record->misc & PERF_RECORD_MISC_COMM_EXEC);
    /* A task's own events end at its exit record, so no switch follows it. */
    bool is_final_exit =
        record->type == PERF_RECORD_EXIT && ledger->recording->target->kind != WL_TARGET_SYSTEM;
    if (is_final_exit || (is_switch && (record->misc & PERF_RECORD_MISC_SWITCH_OUT)))
        hand_over(ledger, cpu, NULL, record->time_ns);
    else if (is_switch || is_exec)
        hand_over(ledger, cpu, followed_thread(ledger, record), record->time_ns);
    else if (record->type == PERF_RECORD_LOST)
        hand_over(ledger, cpu, NULL, cpu->since_ns); /* the switch may be among the lost */
}

wl_thread *wl_cpu_ledger_thread(wl_cpu_ledger *ledger, const wl_sample *sample)
{
    cpu_state *cpu = &ledger->cpus[sample->cpu_index];
    /* In its last moments a thread has given up its id. */
    bool is_current = cpu->thread && (cpu->thread->tid == sample->tid || sample->tid == UINT32_MAX);
    if (!is_current) {
        /* It was running before we looked. */
        wl_thread *thread = wl_tasks_thread(ledger->recording->tasks, sample->pid, sample->tid);
        hand_over(ledger, cpu, thread, sample->time_ns - ledger->period_ns);
    }
    charge(ledger, cpu, sample->time_ns);
    return cpu->thread;
}

/* A thread that runs on is owed its next sample, so up to a period of its time is not yet missed.
 */
static uint64_t missed_ns(const wl_cpu_ledger *ledger, const wl_thread *thread, bool is_last)
{
    int64_t owed_ns = is_last || thread->has_exited ? 0 : (int64_t)ledger->period_ns;
    return (uint64_t)MAX(thread->account.unsampled_ns - owed_ns, 0);
}

static void write_missed(const wl_cpu_ledger *ledger, wl_thread *thread, uint64_t cpu_ns,
                         uint64_t now_ns)
{
    wl_recording *recording = ledger->recording;
    bool is_hidden = ledger->is_kernel_hidden && thread->account.used_ns > ledger->period_ns;
    uint32_t stack = wl_stacks_placeholder(recording->stacks, is_hidden ? WL_MODULE_HIDDEN_KERNEL
                                                                        : WL_MODULE_UNSAMPLED);
    uint64_t since_ns = MAX(ledger->settled_ns, recording->start_ns);
    uint32_t number = wl_tasks_number(recording->tasks, thread);
    WL_PUT(recording->sink, CPU_TIME,
           .cpu_time = {since_ns, now_ns - since_ns, number, WL_UNKNOWN, stack, cpu_ns});
}

void wl_cpu_ledger_settle(wl_cpu_ledger *ledger, uint64_t now_ns, bool is_last)
{
    for (guint i = 0; i < ledger->recording->machine->cpus->len; i++)
        charge(ledger, &ledger->cpus[i], now_ns);
    uint64_t all_missed_ns = 0;
    for (guint i = 0; i < ledger->listed->len; i++) {
        wl_thread *thread = ledger->listed->pdata[i];
        all_missed_ns += missed_ns(ledger, thread, is_last);
        if (thread->account.unsampled_ns < 0) {
            ledger->excess_ns += (uint64_t)-thread->account.unsampled_ns;
            thread->account.unsampled_ns = 0;
        }
    }
    uint64_t covered_ns = MIN(ledger->excess_ns, all_missed_ns);
    ledger->excess_ns -= covered_ns;
    double uncovered = all_missed_ns ? 1 - (double)covered_ns / (double)all_missed_ns : 0;

    for (guint i = ledger->listed->len; i-- > 0;) {
        wl_thread *thread = ledger->listed->pdata[i];
        uint64_t thread_missed_ns = missed_ns(ledger, thread, is_last);
        uint64_t cpu_ns = (uint64_t)((double)thread_missed_ns * uncovered);
        if (cpu_ns)
            write_missed(ledger, thread, cpu_ns, now_ns);
        thread->account.unsampled_ns -= (int64_t)thread_missed_ns;
        thread->account.is_listed = thread->account.unsampled_ns > 0;
        if (!thread->account.is_listed)
            g_ptr_array_remove_index_fast(ledger->listed, i);
    }
    ledger->settled_ns = now_ns;
}
