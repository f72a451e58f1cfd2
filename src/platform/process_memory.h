/* process_memory.h: another process's memory, read without stopping it.
 *
 * A descriptor stays bound to the address space that it was opened on, so a pid that is used again
 * cannot mislead. Once the process has exited, every read fails. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* -1 with errno set, unless we may trace the process. */
int wl_memory_open(uint32_t pid);

/* Both handle all the bytes, or fail. */
bool wl_memory_read(int memory, uint64_t address, void *bytes, size_t size);
bool wl_memory_write(int memory, uint64_t address, const void *bytes, size_t size);

/* An unsigned integer of up to 8 bytes; 0 if it cannot be read. */
uint64_t wl_memory_uint(int memory, uint64_t address, size_t width);

static inline uint64_t wl_memory_word(int memory, uint64_t address)
{
    return wl_memory_uint(memory, address, sizeof(uint64_t));
}

/* `size` bytes and then a NUL, or NULL. The caller frees it. */
void *wl_memory_copy(int memory, uint64_t address, size_t size);

/* A C string, cut to 255 bytes, or NULL. The caller frees it. */
char *wl_memory_string(int memory, uint64_t address);
