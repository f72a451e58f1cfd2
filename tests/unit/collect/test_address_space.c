/* test_address_space.c: mappings, against a model that keeps an entry for each address. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "collect/address_space.h"

enum {
    ADDRESSES = 200,
    LONGEST_MAPPING = 40,
};

typedef struct {
    const wl_module *module;
    uint64_t offset;
} place;

static void assert_agrees(const GArray *mappings, const place *model)
{
    for (uint64_t address = 0; address < ADDRESSES; address++) {
        const wl_mapping *found = wl_address_space_find(mappings, address);
        assert_ptr_equal(found ? found->module : NULL, model[address].module);
        if (found)
            assert_int_equal(found->offset + address - found->start, model[address].offset);
    }
}

static void a_mapping_replaces_what_it_covers(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GArray) mappings = g_array_new(FALSE, FALSE, sizeof(wl_mapping));
    place model[ADDRESSES] = {0};
    for (guint number = 1; number <= 2000; number++) {
        wl_mapping next = {.start = g_rand_int_range(random, 1, ADDRESSES - LONGEST_MAPPING),
                           .offset = g_rand_int(random),
                           .module = GUINT_TO_POINTER(number * 64)};
        next.end = next.start + g_rand_int_range(random, 1, LONGEST_MAPPING);
        wl_address_space_map(mappings, next);
        for (uint64_t address = next.start; address < next.end; address++)
            model[address] = (place){next.module, next.offset + address - next.start};
        assert_agrees(mappings, model);
    }
    assert_true(mappings->len < ADDRESSES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_mapping_replaces_what_it_covers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
