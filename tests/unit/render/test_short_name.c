/* test_short_name.c: names from several languages, and names that make no sense. */
#include "base/short_name.h"
#include "support.h"

static void drops_what_people_skip(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"std::vector<int, std::allocator<int> >::push_back(int const&)",
         "std::vector<>::push_back"},
        {"unsigned long ns::f<int>(int) const &", "ns::f<>"},
        {"A::operator<(A const&) const", "A::operator<"},
        {"std::ostream& std::operator<< <char>(std::ostream&, char)", "std::operator<< <>"},
        {"bool operator><A>(A, A)", "operator><>"},
        {"F<int>::operator()(int)", "F<>::operator()"},
        {"P<A>::operator->() const", "P<>::operator->"},
        {"A::operator+=(int)", "A::operator+="},
        {"operator new[](unsigned long)", "operator new[]"},
        {"A::operator unsigned int() const", "A::operator unsigned int"},
        {"void f<&A::operator<, (1>2)>(int)", "f<>"},
        {"void (anonymous namespace)::f<int>(int)", "(anonymous namespace)::f<>"},
        {"f(int) const::{lambda(int)#1}::operator()(int) const", "f::{lambda#1}::operator()"},
        {"decltype ({parm#1}->x) get<A>(A*)", "get<>"},
        {"f[abi:cxx11](int) [clone .cold]", "f[abi:cxx11] [clone .cold]"},
        {"non-virtual thunk to A::f()", "non-virtual thunk to A::f"},
        {"<alloc::vec::Vec<T> as Drop>::drop", "<alloc::vec::Vec<> as Drop>::drop"},
        {"core::ptr::drop_in_place::<fn() -> u8>", "core::ptr::drop_in_place::<>"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = wl_short_name(cases[i][0]);
        assert_string_equal(name, cases[i][1]);
    }
    g_autofree char *signature = wl_short_signature("void A<int>::f<int>(int) const");
    assert_string_equal(signature, "A<>::f<>(int) const");
}

static void leaves_other_names_whole(G_GNUC_UNUSED void **state)
{
    static const char *const names[] = {
        "",         "<T as Trait>::f", "main.(*T).f",   "[unknown]",         "libc.so.6+0x1234",
        "<module>", "a.B.<init>",      "run (a.py:12)", "s::<impl [T]>::at", "f<int(char",
        "f(int))",  "a>b<c",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *name = wl_short_name(names[i]);
        assert_string_equal(name, names[i]);
    }
}

static void never_grows_or_empties_a_name(G_GNUC_UNUSED void **state)
{
    static const char *const pieces[] = {"<", ">",  "(",  ")",        "[",      "]",    "{", "}",
                                         " ", "::", "->", "operator", " const", "\xff", "f", NULL};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 50000; i++) {
        g_autofree char *name = random_text(random, pieces, 10);
        g_autofree char *brief = wl_short_name(name);
        assert_in_range(strlen(brief), *name != '\0', strlen(name));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drops_what_people_skip),
        cmocka_unit_test(leaves_other_names_whole),
        cmocka_unit_test(never_grows_or_empties_a_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
