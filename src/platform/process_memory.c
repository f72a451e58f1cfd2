/* process_memory.c: another process's memory, through /proc/PID/mem. */
#include "platform/process_memory.h"

#include <fcntl.h>
#include <glib.h>
#include <unistd.h>

int wl_memory_open(uint32_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%u/mem", pid);
    return open(path, O_RDWR | O_CLOEXEC);
}

bool wl_memory_read(int memory, uint64_t address, void *bytes, size_t size)
{
    return pread(memory, bytes, size, (off_t)address) == (ssize_t)size;
}

bool wl_memory_write(int memory, uint64_t address, const void *bytes, size_t size)
{
    return pwrite(memory, bytes, size, (off_t)address) == (ssize_t)size;
}

uint64_t wl_memory_uint(int memory, uint64_t address, size_t width)
{
    uint64_t value = 0;
    return wl_memory_read(memory, address, &value, width) ? value : 0;
}

void *wl_memory_copy(int memory, uint64_t address, size_t size)
{
    g_autofree char *bytes = g_malloc(size + 1);
    bytes[size] = '\0';
    return wl_memory_read(memory, address, bytes, size) ? g_steal_pointer(&bytes) : NULL;
}

char *wl_memory_string(int memory, uint64_t address)
{
    char text[256] = "";
    return pread(memory, text, sizeof text - 1, (off_t)address) > 0 ? g_strdup(text) : NULL;
}
