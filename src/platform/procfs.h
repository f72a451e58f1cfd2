/* procfs.h: running processes, as /proc shows them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* An executable mapping. The kernel identifies its file by build id or else by inode. */
typedef struct {
    uint64_t start;
    uint64_t end;
    uint64_t offset;
    uint64_t inode;       /* 0 if unknown */
    const char *build_id; /* "" if unknown */
    const char *path;     /* as the process sees it, or a name such as "[vdso]" */
    bool is_new;          /* the kernel reported it as it was made */
} wl_mapping_info;

/* Both give an array of uint32_t, empty if there are none or they cannot be listed. */
GArray *wl_procfs_processes(void);
GArray *wl_procfs_threads(uint32_t pid);

/* NULL if the thread is gone. The caller frees it. */
char *wl_procfs_thread_name(uint32_t pid, uint32_t tid);

/* With spaces between the words; NULL for a kernel thread. The caller frees it. */
char *wl_procfs_command_line(uint32_t pid);

/* The process of a thread, or 0 if there is no such thread or all of the process has exited. */
uint32_t wl_procfs_live_process(uint32_t tid);

/* A thread's number inside its own pid namespace; `tid` itself if that cannot be told. */
uint32_t wl_procfs_inner_id(uint32_t tid);

/* Calls `visit` for each executable mapping of a process. */
void wl_procfs_mappings(uint32_t pid, void (*visit)(void *context, const wl_mapping_info *mapping),
                        void *context);

/* Whether the pids that we see differ from the kernel's own, as they do in a container. */
bool wl_procfs_has_own_pid_namespace(void);

/* Reads a byte of each page from an address up, until one cannot be read. Pages that the process
 * has never touched thereby become present, as the shared page of zeros. */
void wl_touch_pages(uint32_t tid, uint64_t address, uint64_t size_bytes);

/* A copy of the running kernel's vdso in a new memory file, or -1. */
int wl_open_vdso(void);
