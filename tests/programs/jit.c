/* jit.c: a JIT of one loop, which does the steps that its arguments name, in order.
 *
 *   map=NAME   lists the loop in the perf map     text=TEXT  adds TEXT to the map, as it is
 *   dump       starts a jitdump                   junk       adds a malformed record to it
 *   load=NAME  lists the loop there, with lines   move       moves the loop, and says so there
 *   hold       flushes neither file until exit    next       goes on to a fresh copy of the loop
 *   run=N      runs the loop for N tenths of a CPU second
 *   cut=NAME   like map, but leaves the line unfinished
 *   fork       the child does the rest            wait       prints a line, and reads one
 *
 * Each map's path is added to the file "maps", so that a test can remove it. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    ARENA_BYTES = 8192,
    SLOT_BYTES = 64,
    LOOP_AT = 8,
    ENTRY_LINE = 1,
    LOOP_LINE = 2
};
enum {
    LOAD = 0,
    MOVE = 1,
    LINES = 2,
    PREFIX_BYTES = 16
};

#ifdef __x86_64__
/* push rbp; mov rbp, rsp; nop; again: dec rdi; jnz again; pop rbp; ret */
static const uint8_t loop[] = {0x55, 0x48, 0x89, 0xe5, 0x0f, 0x1f, 0x40, 0x00,
                               0x48, 0xff, 0xcf, 0x75, 0xfb, 0x5d, 0xc3};
#else
/* stp x29, x30, [sp, -16]!; mov x29, sp; again: subs x0, x0, 1; b.ne again; ldp; ret */
static const uint32_t loop[] = {0xa9bf7bfd, 0x910003fd, 0xf1000400,
                                0x54ffffe1, 0xa8c17bfd, 0xd65f03c0};
#endif

static char *arena;
static char *code;
static FILE *map;
static FILE *dump;
static bool holds;

static uint64_t clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static FILE *open_map(void)
{
    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    if (map)
        return map;
    FILE *maps = fopen("maps", "a");
    fprintf(maps, "%s\n", path);
    fclose(maps);
    return map = fopen(path, "w");
}

static void put(uint64_t value, size_t width)
{
    fwrite(&value, width, 1, dump);
}

static void put_prefix(uint32_t kind, size_t body_bytes)
{
    put(kind, 4);
    put(PREFIX_BYTES + body_bytes, 4);
    put(clock_ns(CLOCK_MONOTONIC), 8);
}

static void start_dump(void)
{
    char path[64];
    snprintf(path, sizeof path, "jit-%d.dump", getpid());
    dump = fopen(path, "w+");
    if (mmap(NULL, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, fileno(dump), 0) == MAP_FAILED)
        abort();
    const uint32_t header[10] = {0x4a695444, 1, sizeof header, 0, 0, (uint32_t)getpid()};
    fwrite(header, sizeof header, 1, dump);
}

static void put_line(size_t distance, uint32_t line, const char *file)
{
    put((uintptr_t)code + distance, 8);
    put(line, 8);
    fwrite(file, strlen(file) + 1, 1, dump);
}

static void load(const char *name)
{
    char *file = realpath("loop.toy", NULL);
    if (file) {
        put_prefix(LINES, 3 * (size_t)16 + strlen(file) + 1 + sizeof "\xff");
        put((uintptr_t)code, 8);
        put(2, 8);
        put_line(0, ENTRY_LINE, file);
        put_line(LOOP_AT, LOOP_LINE, "\xff");
    }
    free(file);
    put_prefix(LOAD, 40 + strlen(name) + 1 + sizeof loop);
    const uint64_t fields[] = {(uint64_t)getpid(), (uintptr_t)code, (uintptr_t)code, sizeof loop,
                               0};
    fwrite(fields, sizeof fields, 1, dump);
    fwrite(name, strlen(name) + 1, 1, dump);
    fwrite(loop, sizeof loop, 1, dump);
}

static void move(void)
{
    uint64_t from = (uintptr_t)code;
    code += SLOT_BYTES;
    const uint64_t fields[] = {(uint64_t)getpid(), (uintptr_t)code, from,
                               (uintptr_t)code,    sizeof loop,     0};
    put_prefix(MOVE, sizeof fields);
    fwrite(fields, sizeof fields, 1, dump);
}

__attribute__((noinline)) static void run(uint64_t tenths)
{
    mprotect(arena, ARENA_BYTES, PROT_READ | PROT_EXEC);
    uint64_t end_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID) + tenths * 100000000;
    while (clock_ns(CLOCK_THREAD_CPUTIME_ID) < end_ns)
        ((void (*)(long))code)(1000000);
}

static void go_on_in_child(void)
{
    if (fork() > 0)
        exit(wait(NULL) < 0);
    map = NULL;
}

static void wait_for_line(void)
{
    puts("waiting");
    fflush(stdout);
    getchar();
}

static void do_step(const char *step, const char *value)
{
    if (strcmp(step, "map") == 0)
        fprintf(open_map(), "%lx %zx %s\n", (unsigned long)code, sizeof loop, value);
    else if (strcmp(step, "cut") == 0)
        fprintf(open_map(), "%lx %zx %s", (unsigned long)code, sizeof loop, value);
    else if (strcmp(step, "text") == 0)
        fputs(value, open_map());
    else if (strcmp(step, "dump") == 0)
        start_dump();
    else if (strcmp(step, "junk") == 0)
        put_prefix(LOAD, INT32_MAX);
    else if (strcmp(step, "load") == 0)
        load(value);
    else if (strcmp(step, "move") == 0)
        move();
    else if (strcmp(step, "hold") == 0)
        holds = true;
    else if (strcmp(step, "next") == 0)
        code += SLOT_BYTES;
    else if (strcmp(step, "run") == 0)
        run(strtoul(value, NULL, 10));
    else if (strcmp(step, "fork") == 0)
        go_on_in_child();
    else if (strcmp(step, "wait") == 0)
        wait_for_line();
    else
        abort();
}

int main(int argc, char **argv)
{
    code = arena =
        mmap(NULL, ARENA_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (size_t at = 0; at < ARENA_BYTES; at += SLOT_BYTES)
        memcpy(arena + at, loop, sizeof loop);
    __builtin___clear_cache(arena, arena + ARENA_BYTES);
    for (int i = 1; i < argc; i++) {
        const char *step = strsep(&argv[i], "=");
        do_step(step, argv[i] ? argv[i] : "");
        if (!holds)
            fflush(NULL);
    }
    return 0;
}
