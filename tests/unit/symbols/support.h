/* support.h: builds real programs in a scratch folder and reads back all that is known of them. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "symbols/binary.h"

/* main calls the static `burn`, into which `outer` and then `inner` are inlined. */
extern const char spin_source[];
#define SPIN_CHAIN "inner spin.c:4 < outer spin.c:8 < burn spin.c:12"

/* Each test runs in a fresh, empty working directory. */
int enter_scratch(void **state);
int leave_scratch(void **state);
#define scratch_test(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

void write_file(const char *path, const char *text);
void shell(const char *format, ...) G_GNUC_PRINTF(1, 2);
void skip_without(const char *program);

/* `search` may be NULL. */
wl_binary *open_binary(const char *path, const wl_debug_search *search);

/* The address that nm gives for a symbol, and the file offset of an address. */
uint64_t address_in(const char *path, const char *symbol);
uint64_t offset_of(const wl_binary *binary, uint64_t address);

/* The innermost level at an address. */
wl_source_location level_at(wl_binary *binary, uint64_t address);

/* Looks up every byte of code and lists the distinct chains, one a line, in the form of SPIN_CHAIN.
 * An unknown function is "?", and a level with no file is its function alone. */
char *list_chains(wl_binary *binary);

void assert_chain(const char *chains, const char *chain);
void assert_nowhere(const char *chains, const char *text);

/* `codes` are joined by spaces. */
void assert_problems(const wl_binary *binary, const char *codes);

/* Opens a file and checks one of its chains, and its problems. */
void check_binary(const char *path, const wl_debug_search *search, const char *chain,
                  const char *codes);
