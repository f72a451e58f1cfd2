/* cpu_ledger.c: checks sampled time against the time that threads really spent on a CPU. */
#include "collect/cpu_ledger.h"

typedef struct {
    wl_thread *thread;   /* held; NULL while the CPU runs nothing that we follow */
    uint64_t since_ns;   /* it has been charged up to here */
    uint64_t checked_ns; /* and checked for missed ticks up to here */
    uint32_t number;
} cpu_state;

struct wl_cpu_ledger {
    wl_recording *recording;
    uint64_t period_ns;
    wl_sampling sampling;
    uint64_t announced_losses;
    cpu_state *cpus;
    GPtrArray *listed; /* held threads whose accounts may be open */
    uint64_t settled_ns;
    /* Time that samples claimed beyond what their threads used. A short thread gets either a whole
     * period or nothing, so one thread's excess stands for what others lack. */
    uint64_t excess_ns;
};

wl_cpu_ledger *wl_cpu_ledger_new(wl_recording *recording, uint64_t period_ns, wl_sampling sampling)
{
    wl_cpu_ledger *ledger = g_new0(wl_cpu_ledger, 1);
    ledger->recording = recording;
    ledger->period_ns = period_ns;
    ledger->sampling = sampling;
    ledger->cpus = g_new0(cpu_state, recording->machine->cpus->len);
    for (guint i = 0; i < recording->machine->cpus->len; i++)
        ledger->cpus[i].number = wl_machine_cpu(recording->machine, i)->number;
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
    account->cpus |= UINT64_C(1) << cpu->number % 64;
    account->last_cpu = cpu->number;
    account->first_ns = account->is_listed ? account->first_ns : since_ns;
    account->last_ns = MAX(account->last_ns, now_ns);
    account->unsampled_ns += (int64_t)(now_ns - since_ns);
    if (!account->is_listed)
        g_ptr_array_add(ledger->listed, wl_thread_hold(cpu->thread));
    account->is_listed = true;
}

static void pool_excess(wl_cpu_ledger *ledger, wl_cpu_account *account)
{
    ledger->excess_ns += (uint64_t)-MIN(account->unsampled_ns, 0);
    account->unsampled_ns = MAX(account->unsampled_ns, 0);
}

static uint64_t beyond_excess(wl_cpu_ledger *ledger, uint64_t missed_ns)
{
    uint64_t covered_ns = MIN(ledger->excess_ns, missed_ns);
    ledger->excess_ns -= covered_ns;
    return missed_ns - covered_ns;
}

static void write_time(const wl_cpu_ledger *ledger, wl_thread *thread, wl_module_kind kind,
                       wl_cpu_time_record time)
{
    if (time.cpu_ns == 0)
        return;
    time.stack = wl_stacks_placeholder(ledger->recording->stacks, kind);
    time.thread = wl_tasks_number(ledger->recording->tasks, thread);
    WL_PUT(ledger->recording->sink, CPU_TIME, .cpu_time = time);
}

/* A thread has a clock on each CPU, and each may be short of its next tick. Whole periods beyond
 * that are ticks that gave no sample, as those in a hidden kernel do not. */
static void write_missed_ticks(wl_cpu_ledger *ledger, cpu_state *cpu)
{
    uint64_t since_ns = MAX(cpu->checked_ns, ledger->recording->start_ns);
    cpu->checked_ns = cpu->since_ns;
    if (!cpu->thread || ledger->sampling == WL_SAMPLING_CYCLES || cpu->since_ns < since_ns)
        return;
    wl_cpu_account *account = &cpu->thread->account;
    pool_excess(ledger, account);
    int64_t ticks = account->unsampled_ns / (int64_t)ledger->period_ns -
                    (MAX(__builtin_popcountll(account->cpus), 1) - 1);
    if (ticks <= 0)
        return;
    uint64_t missed_ns = (uint64_t)ticks * ledger->period_ns;
    account->unsampled_ns -= (int64_t)missed_ns;
    write_time(ledger, cpu->thread,
               ledger->sampling == WL_SAMPLING_USER_CLOCK ? WL_MODULE_HIDDEN_KERNEL
                                                          : WL_MODULE_UNSAMPLED,
               (wl_cpu_time_record){since_ns, cpu->since_ns - since_ns, .cpu = cpu->number,
                                    .cpu_ns = beyond_excess(ledger, missed_ns)});
}

static void hand_over(wl_cpu_ledger *ledger, cpu_state *cpu, wl_thread *next, uint64_t now_ns)
{
    charge(ledger, cpu, now_ns);
    write_missed_ticks(ledger, cpu);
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
    if (record->type == PERF_RECORD_LOST)
        ledger->announced_losses = wl_events_lost(ledger->recording->events);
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

uint64_t wl_cpu_ledger_take_sample(wl_cpu_ledger *ledger, const wl_sample *sample)
{
    cpu_state *cpu = &ledger->cpus[sample->cpu_index];
    wl_cpu_account *account = &cpu->thread->account;
    /* The kernel varies the cycles between samples as it homes in on the rate, above all in a new
     * thread, so such a sample stands for the time since the last one. */
    uint64_t cpu_ns = ledger->sampling == WL_SAMPLING_CYCLES
                          ? (uint64_t)MAX(account->unsampled_ns, 0)
                          : ledger->period_ns;
    account->unsampled_ns -= (int64_t)cpu_ns;
    write_missed_ticks(ledger, cpu);
    return cpu_ns;
}

/* What is left when a thread ends is less than a period on each CPU, of work of any kind. */
static void write_remainders(wl_cpu_ledger *ledger, uint64_t now_ns, bool is_last)
{
    uint64_t all_ns = 0;
    for (guint i = 0; i < ledger->listed->len; i++) {
        wl_thread *thread = ledger->listed->pdata[i];
        pool_excess(ledger, &thread->account);
        all_ns += is_last || thread->has_exited ? (uint64_t)thread->account.unsampled_ns : 0;
    }
    double uncovered = all_ns ? (double)beyond_excess(ledger, all_ns) / (double)all_ns : 0;
    uint64_t since_ns = MAX(ledger->settled_ns, ledger->recording->start_ns);
    for (guint i = ledger->listed->len; i-- > 0;) {
        wl_thread *thread = ledger->listed->pdata[i];
        if (!is_last && !thread->has_exited)
            continue;
        /* A short thread must not seem to run before its start or after its end. */
        uint64_t from_ns = MAX(since_ns, thread->account.first_ns);
        uint64_t to_ns = thread->account.last_ns > from_ns ? thread->account.last_ns : now_ns;
        write_time(ledger, thread, WL_MODULE_UNSAMPLED,
                   (wl_cpu_time_record){
                       from_ns, MAX(to_ns, from_ns) - from_ns, .cpu = thread->account.last_cpu,
                       .cpu_ns = (uint64_t)((double)thread->account.unsampled_ns * uncovered)});
        thread->account = (wl_cpu_account){0};
        g_ptr_array_remove_index_fast(ledger->listed, i);
    }
}

void wl_cpu_ledger_settle(wl_cpu_ledger *ledger, uint64_t now_ns, bool is_last)
{
    /* A CPU that has been quiet for a moment may have a loss to announce. */
    bool may_be_lost = wl_events_lost(ledger->recording->events) > ledger->announced_losses;
    for (guint i = 0; i < ledger->recording->machine->cpus->len && !may_be_lost; i++) {
        if (is_last || ledger->cpus[i].since_ns <= ledger->settled_ns) {
            charge(ledger, &ledger->cpus[i], now_ns);
            write_missed_ticks(ledger, &ledger->cpus[i]);
        }
    }
    write_remainders(ledger, now_ns, is_last);
    ledger->settled_ns = now_ns;
}
