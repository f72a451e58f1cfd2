/* tables.h: the tables in which HotSpot describes its own structures to debuggers (vmStructs.cpp).
 */
#pragma once

#include "platform/elf_file.h"

/* libjvm.so as one process has loaded it. */
typedef struct {
    const wl_elf_file *file;
    uint64_t bias; /* added to an address in the file */
} wl_jvm_library;

/* The run-time address of each exported gHotSpotVM* symbol, by the rest of its name. */
GHashTable *wl_jvm_exports(wl_jvm_library library);

/* Maps "Type::field" to the field's offset or, if it is static, its address; "Type" to its size;
 * and a constant's name to its value. Values are stored as pointers. Until the library's
 * constructors have run, entries may be missing or zero. */
GHashTable *wl_jvm_read_tables(int memory, GHashTable *exports);
