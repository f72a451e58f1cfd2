/* test_stack_tree.c: numbered stacks, against a model that forgets nothing. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "collect/stack_tree.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_stack_tree, wl_stack_tree_free)

enum {
    LANES = 3,
    DEEPEST = 30,
};

typedef struct {
    uint32_t parent, frame;
} node;

static GArray *new_model(void)
{
    return g_array_set_size(g_array_new(FALSE, TRUE, sizeof(node)), 1);
}

static bool add_nodes(void *context, const wl_record *record)
{
    GArray *nodes = context;
    assert_true(record->stack.parent < nodes->len);
    for (size_t i = 0; i < record->stack.frames.count; i++) {
        node next = {i ? nodes->len - 1 : (uint32_t)record->stack.parent,
                     record->stack.frames.items[i]};
        g_array_append_val(nodes, next);
    }
    return true;
}

static void assert_spells(const GArray *nodes, uint32_t at, const uint32_t *frames, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        assert_in_range(at, 1, nodes->len - 1);
        assert_int_equal(g_array_index(nodes, node, at).frame, frames[i]);
        at = g_array_index(nodes, node, at).parent;
    }
    assert_int_equal(at, 0);
}

static void only_the_new_part_is_written(G_GNUC_UNUSED void **state)
{
    static const uint32_t first[] = {3, 2, 1};
    static const uint32_t second[] = {4, 2, 1};
    g_autoptr(GArray) nodes = new_model();
    g_autoptr(wl_stack_tree) tree = wl_stack_tree_new((wl_sink){add_nodes, nodes}, LANES);
    assert_int_equal(wl_stack_tree_add(tree, 0, first, 3), 3);
    assert_int_equal(wl_stack_tree_add(tree, 1, second, 3), 4);
    assert_int_equal(wl_stack_tree_add(tree, 1, first, 3), 3);
    assert_int_equal(wl_stack_tree_add(tree, 2, first + 1, 2), 2);
    assert_int_equal(nodes->len, 5);
}

static void stacks_stay_right_when_the_cache_overflows(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GArray) nodes = new_model();
    g_autoptr(wl_stack_tree) tree = wl_stack_tree_new((wl_sink){add_nodes, nodes}, LANES);
    while (nodes->len < 1000000) {
        uint32_t frames[DEEPEST];
        size_t count = g_rand_int_range(random, 1, DEEPEST);
        for (size_t i = 0; i < count; i++)
            frames[i] = g_rand_int_range(random, 1, 4);
        guint lane = g_rand_int_range(random, 0, LANES);
        assert_spells(nodes, wl_stack_tree_add(tree, lane, frames, count), frames, count);
    }
}

static void a_deep_stack_that_comes_again_is_learnt(G_GNUC_UNUSED void **state)
{
    static const uint32_t other = 9;
    uint32_t deep[1000];
    for (size_t i = 0; i < G_N_ELEMENTS(deep); i++)
        deep[i] = 1 + i % 3;
    g_autoptr(GArray) nodes = new_model();
    g_autoptr(wl_stack_tree) tree = wl_stack_tree_new((wl_sink){add_nodes, nodes}, LANES);
    guint before = 0;
    for (int round = 0; round < 10; round++) {
        before = nodes->len;
        assert_spells(nodes, wl_stack_tree_add(tree, 0, deep, G_N_ELEMENTS(deep)), deep,
                      G_N_ELEMENTS(deep));
        wl_stack_tree_add(tree, 0, &other, 1);
    }
    assert_int_equal(nodes->len, before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_new_part_is_written),
        cmocka_unit_test(stacks_stay_right_when_the_cache_overflows),
        cmocka_unit_test(a_deep_stack_that_comes_again_is_learnt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
