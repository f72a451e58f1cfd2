/* random_profile.c: seeded profiles and queries. */
#include "random_profile.h"

enum {
    RUN_NS = 2000 * 1000 * 1000,
    CPUS = 2,
    FUNCTIONS = 6,
    STACKS = 12,
    TRACKS = WL_TRACK_POWER_SUPPLY + 2,
};

static uint32_t below(GRand *dice, int limit)
{
    return (uint32_t)g_rand_int_range(dice, 0, limit);
}

static uint64_t or_unknown(GRand *dice, uint64_t value)
{
    return below(dice, 200) ? value : WL_UNKNOWN;
}

static void put_code(wl_sink sink, GRand *dice)
{
    WL_PUT(sink, MODULE, .module = {WL_MODULE_FILE, "/app", .build_id = ""});
    WL_PUT(sink, MODULE, .module = {WL_MODULE_FILE, "/lib/libc.so.6", .build_id = ""});
    WL_PUT(sink, FILE, .text = {"/app.c"});
    WL_PUT(sink, FILE, .text = {"/usr/include/poll.h"});
    for (uint32_t i = 1; i <= FUNCTIONS; i++) {
        g_autofree char *name = g_strdup_printf("f%u", i);
        const uint32_t chain[] = {i, 1 + i % 2, i, 1, 1, 20 + i};
        WL_PUT(sink, FUNCTION, .function = {name, .file = 1, .line = i});
        WL_PUT(sink, FRAME, .frame = {1 + (i > 4), 16 * (uint64_t)i});
        WL_PUT(sink, NAMES, .names = {i, {chain, i == 3 ? 6 : 3}});
    }
    for (int i = 0; i < STACKS; i++)
        WL_PUT(sink, STACK,
               .stack = {below(dice, i + 1), {&(uint32_t){1 + below(dice, FUNCTIONS)}, 1}});
}

static void put_machine(wl_sink sink, GRand *dice, int threads, int events)
{
    static const char *const labels[] = {"active", "C1", "C6", "timer", "irq", "eth0"};
    WL_PUT(sink, PROPERTY, .property = {WL_PROPERTY_SAMPLER, "cpu-clock"});
    WL_PUT(sink, STAT, .stat = {WL_STAT_CPUS, CPUS});
    WL_PUT(sink, STAT, .stat = {WL_STAT_ACCOUNTED_CPU_NS, (uint64_t)events * 1000000});
    if (below(dice, 4))
        WL_PUT(sink, STAT, .stat = {WL_STAT_SHALLOW_SLEEP_NS, 1000000});
    WL_PUT(sink, START, .instant = {0});
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
        WL_PUT(sink, LABEL, .text = {labels[i]});
    WL_PUT(sink, PROCESS, .process = {1, 100, "app", false});
    WL_PUT(sink, PROCESS, .process = {2, 200, "helper", false});
    WL_PUT(sink, PROCESS, .process = {3, 300, "other", true});
    for (uint64_t i = 1; i <= (uint64_t)threads; i++)
        WL_PUT(sink, THREAD, .thread = {i, 1 + i % 3, 100 + i, i % 2 ? "odd" : "even"});
    for (uint64_t i = 1; i <= TRACKS; i++)
        WL_PUT(sink, TRACK,
               .track = {(i - 1) % WL_TRACK_POWER_SUPPLY + 1, "part", i > WL_TRACK_POWER_SUPPLY,
                         "dice", "package"});
}

static void put_event(wl_sink sink, GRand *dice, int threads, uint64_t time_ns)
{
    static const int longest_ns[] = {1, 100, 100000, 100000, 1000000, 1000000, RUN_NS};
    uint64_t duration_ns = below(dice, PICK(dice, longest_ns));
    uint64_t amount = below(dice, 2) ? duration_ns / 8 : below(dice, (int)duration_ns / 64 + 1);
    uint64_t thread = below(dice, threads + 1);
    uint64_t stack = below(dice, STACKS + 1);
    uint64_t cpu = below(dice, CPUS);
    uint64_t firings = 1 + below(dice, 3);
    uint64_t choice = below(dice, 20);
    if (choice < 8)
        WL_PUT(sink, SAMPLE, .sample = {time_ns, thread, cpu, stack, 100000, 1, 1});
    else if (choice < 9)
        WL_PUT(sink, CPU_TIME,
               .cpu_time = {time_ns, duration_ns, thread, or_unknown(dice, cpu), stack, amount});
    else if (choice < 13)
        WL_PUT(sink, WAKEUP,
               .wakeup = {time_ns, firings > 1 ? duration_ns : 0, cpu, 4 + below(dice, 2),
                          6 * (uint64_t)below(dice, 2), thread, stack % 4,
                          or_unknown(dice, firings) % 4000000000, below(dice, 3), amount});
    else
        WL_PUT(sink, SPAN,
               .span = {time_ns, duration_ns, 1 + below(dice, TRACKS), below(dice, 4),
                        or_unknown(dice, 1000 * (uint64_t)below(dice, 2)), or_unknown(dice, amount),
                        or_unknown(dice, firings)});
}

wl_profile *random_profile(GRand *dice, int threads, int events)
{
    wl_profile *profile = wl_profile_new(WL_PROFILE_WHOLE);
    wl_sink sink = wl_profile_sink(profile);
    put_machine(sink, dice, threads, events);
    put_code(sink, dice);
    for (int i = 0; i < events; i++)
        put_event(sink, dice, threads,
                  below(dice, 50) ? (uint64_t)RUN_NS * i / events : below(dice, RUN_NS));
    WL_PUT(sink, END, .instant = {RUN_NS});
    wl_profile_finish(profile);
    g_assert(!profile->is_truncated);
    return profile;
}

static uint64_t random_time(GRand *dice, const wl_profile *profile)
{
    const GArray *events = profile->events[below(dice, WL_EVENT_KINDS)];
    if (!events->len || below(dice, 2))
        return below(dice, RUN_NS);
    const wl_event *event = &g_array_index(events, wl_event, below(dice, (int)events->len));
    return event->start_ns + below(dice, 2) * event->duration_ns;
}

wl_query *random_query(GRand *dice, const wl_profile *profile)
{
    static const char *const filters[] = {"process=app", "pid!=100",    "thread=odd", "tid=10*",
                                          "cpu=1",       "function=f1", "stack=f2",   "line!=2",
                                          "module=app",  "process=none"};
    static const int widths_ns[] = {10, 10000, 10000000, RUN_NS, RUN_NS};
    wl_query *query = wl_query_new();
    if (below(dice, 5)) {
        query->from_ns = random_time(dice, profile);
        query->to_ns = random_time(dice, profile);
        if (query->to_ns <= query->from_ns)
            query->to_ns = query->from_ns + 1 + below(dice, PICK(dice, widths_ns));
    }
    for (uint32_t count = below(dice, 3); count > 0; count--)
        wl_query_add_filter(query, PICK(dice, filters), NULL);
    query->hides_inlined = below(dice, 4) == 0;
    return query;
}
