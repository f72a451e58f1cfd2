/* test_pruner.c: pruned stacks, against whole ones. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "profile/profile.h"
#include "profile/pruner.h"

enum {
    FRAMES = 7,
    STACKS = 2000,
    LONGEST = 40,
};

/* Each frame has a module of its own. Parents and samples fall on any node, or none. */
static void put_capture(wl_sink sink)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (uint64_t module = 1; module <= FRAMES; module++) {
        WL_PUT(sink, MODULE, .module = {WL_MODULE_FILE, "/module", .build_id = ""});
        WL_PUT(sink, FRAME, .frame = {module, 0});
    }
    WL_PUT(sink, PROCESS, .process = {1, 1, .name = "process"});
    WL_PUT(sink, THREAD, .thread = {1, 1, 1, "thread"});
    for (int stacks = 0, nodes = 1; stacks < STACKS; stacks++) {
        uint32_t frames[LONGEST];
        int count = g_rand_int_range(random, 0, LONGEST);
        for (int i = 0; i < count; i++)
            frames[i] = g_rand_int_range(random, 1, FRAMES + 1);
        uint64_t parent = stacks % 10 ? g_rand_int_range(random, 0, nodes) : 0;
        assert_true(WL_PUT(sink, STACK, .stack = {parent, {frames, count}}));
        nodes += count;
        uint64_t node = g_rand_int_range(random, 0, nodes);
        assert_true(stacks % 2 ? WL_PUT(sink, SAMPLE, .sample = {.thread = 1, .stack = node})
                               : WL_PUT(sink, CPU_TIME, .cpu_time = {.thread = 1, .stack = node}));
    }
}

static const wl_stack_node *stack_of(const wl_profile *profile, guint event)
{
    return wl_stack_at(profile,
                       g_array_index(profile->events[WL_EVENTS_CPU], wl_event, event).stack);
}

static void both_ends_stay_and_the_rest_goes(G_GNUC_UNUSED void **state)
{
    g_autoptr(wl_profile) whole = wl_profile_new(WL_PROFILE_WHOLE);
    g_autoptr(wl_profile) pruned = wl_profile_new(WL_PROFILE_WHOLE);
    g_autoptr(wl_pruner) pruner = wl_pruner_new();
    put_capture(wl_profile_sink(whole));
    put_capture(wl_pruner_survey(pruner));
    put_capture(wl_pruner_filter(pruner, wl_profile_sink(pruned)));
    assert_int_equal(pruned->events[WL_EVENTS_CPU]->len, STACKS);
    for (guint i = 0; i < STACKS; i++) {
        assert_int_equal(stack_of(pruned, i)->frame, stack_of(whole, i)->frame);
        assert_int_equal(stack_of(pruned, i)->root_module, stack_of(whole, i)->root_module);
    }
    assert_in_range(pruned->stacks->len, 1, 1 + FRAMES + FRAMES * FRAMES);
}

static void wakeups_keep_their_callers(G_GNUC_UNUSED void **state)
{
    g_autoptr(wl_profile) profile = wl_profile_new(WL_PROFILE_DIGEST);
    g_autoptr(wl_pruner) pruner = wl_pruner_new();
    put_capture(wl_pruner_survey(pruner));
    WL_PUT(wl_pruner_survey(pruner), WAKEUP, .wakeup = {.stack = 1});
    put_capture(wl_pruner_filter(pruner, wl_profile_sink(profile)));
    assert_true(profile->stacks->len > STACKS);
}

static void a_stack_that_was_never_written_is_refused(G_GNUC_UNUSED void **state)
{
    g_autoptr(wl_profile) profile = wl_profile_new(WL_PROFILE_DIGEST);
    g_autoptr(wl_pruner) pruner = wl_pruner_new();
    assert_false(WL_PUT(wl_pruner_survey(pruner), SAMPLE, .sample = {.stack = 1}));
    wl_sink filter = wl_pruner_filter(pruner, wl_profile_sink(profile));
    assert_false(WL_PUT(filter, SAMPLE, .sample = {.stack = 1}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_ends_stay_and_the_rest_goes),
        cmocka_unit_test(wakeups_keep_their_callers),
        cmocka_unit_test(a_stack_that_was_never_written_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
