/* class_path.c: tells the capture where a JVM takes its classes from.
 *
 * Each way sees something that the others miss:
 *   the command line   is there at once, whole, and with the module path
 *   the JVM's counter  serves every launcher, but is cut short and can be switched off
 *   open jars          are those of every class loader
 *   the build file     in the working directory leads to folders that Maven or Gradle loaded */
#include "collect/jit/class_path.h"

#include "collect/jit/java_command.h"
#include "platform/clock.h"
#include "platform/mounts.h"
#include "resolve/java_layout.h"

/* Open jars are listed often at first, for the sake of a JVM that lives for a moment. */
#define SHORTEST_PAUSE_NS (30 * WL_NS_PER_MS)
#define LONGEST_PAUSE_NS WL_NS_PER_S
/* A server may have thousands of sockets, each of which costs a system call. */
#define PAUSE_PER_DESCRIPTOR_NS (2 * WL_NS_PER_MS)

enum {
    CUT_COUNTER_BYTES = 1023,
    PAUSES_PER_AGE = 4,
    /* Class loaders open their jars early, and so get low numbers. */
    MOST_DESCRIPTOR = 4096,
};

struct wl_class_path {
    wl_jit *jit;
    wl_module *module;
    uint32_t pid;
    const wl_jvm_counters *counters;
    wl_mounts *mounts;
    char *directory;  /* NULL if the process is gone */
    GHashTable *seen; /* paths as the process has them */
    bool has_read_counter;
    uint64_t found_ns, next_update_ns;
};

static void put_path(wl_class_path *self, const char *typed)
{
    char *path = g_canonicalize_filename(typed, self->directory);
    if (!g_hash_table_add(self->seen, path))
        return;
    g_autofree char *ours = wl_mounts_our_path(self->mounts, path);
    if (ours)
        wl_jit_put_search_path(self->jit, self->module, ours);
}

static bool is_jar(const char *name)
{
    return g_str_has_suffix(name, ".jar") || g_str_has_suffix(name, ".JAR") ||
           g_str_has_suffix(name, ".war");
}

/* The jars and exploded modules in a folder, unsorted, as the launcher takes them. */
static void put_contents(wl_class_path *self, const char *typed, bool takes_modules)
{
    g_autofree char *folder = g_canonicalize_filename(typed, self->directory);
    g_autofree char *in_its_root = g_strdup_printf("/proc/%u/root%s", self->pid, folder);
    g_autoptr(GDir) listing = g_dir_open(in_its_root, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *module = g_build_filename(in_its_root, name, "module-info.class", NULL);
        if (is_jar(name) || (takes_modules && g_file_test(module, G_FILE_TEST_EXISTS)))
            put_path(self, path);
    }
}

static void put_list(wl_class_path *self, const char *list, bool is_module_path)
{
    g_auto(GStrv) entries = g_strsplit(list ? list : "", ":", -1);
    for (char **entry = entries; *entry; entry++) {
        bool is_wildcard = strcmp(*entry, "*") == 0 || g_str_has_suffix(*entry, "/*");
        if (is_wildcard)
            *strrchr(*entry, '*') = '\0';
        else
            put_path(self, *entry);
        if (is_wildcard || is_module_path)
            put_contents(self, *entry, is_module_path);
    }
}

static void put_counter(wl_class_path *self)
{
    g_autofree char *list = wl_jvm_counter_text(self->counters, "java.property.java.class.path");
    if (!list || !*list)
        return;
    self->has_read_counter = true;
    if (strlen(list) >= CUT_COUNTER_BYTES) {
        char *colon = strrchr(list, ':');
        *(colon ? colon : list) = '\0';
    }
    put_list(self, list, false);
}

/* Returns how many descriptors it looked at. */
static uint64_t put_open_jars(wl_class_path *self)
{
    g_autofree char *folder = g_strdup_printf("/proc/%u/fd", self->pid);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    uint64_t count = 0;
    for (const char *name = NULL;
         listing && count < MOST_DESCRIPTOR && (name = g_dir_read_name(listing)); count++) {
        g_autofree char *link = g_build_filename(folder, name, NULL);
        g_autofree char *path = g_file_read_link(link, NULL);
        if (path && is_jar(path))
            put_path(self, path);
    }
    return count;
}

static void put_start(wl_class_path *self, const char *library, const char *directory_link)
{
    g_auto(wl_java_command) command = wl_java_command_read(self->pid);
    if (command.source_file)
        put_path(self, command.source_file);
    put_list(self, command.module_path, true);
    put_list(self, command.class_path, false);
    g_autofree char *build_file = wl_java_build_file(directory_link);
    if (build_file)
        put_path(self, strrchr(build_file, '/') + 1);
    /* From JDK/lib/server/libjvm.so. The sources may be installed after the recording. */
    g_autofree char *folder = g_canonicalize_filename("../..", library);
    g_autofree char *ours = wl_mounts_our_path(self->mounts, folder);
    g_autofree char *sources = ours ? g_build_filename(ours, "src.zip", NULL) : NULL;
    if (sources)
        wl_jit_put_search_path(self->jit, self->module, sources);
}

wl_class_path *wl_class_path_new(wl_jit *jit, wl_module *module, uint32_t pid, const char *library,
                                 const wl_jvm_counters *counters)
{
    g_autofree char *link = g_strdup_printf("/proc/%u/cwd", pid);
    wl_class_path *self = g_new(wl_class_path, 1);
    *self = (wl_class_path){.jit = jit,
                            .module = module,
                            .pid = pid,
                            .found_ns = wl_now_ns(),
                            .counters = counters,
                            .mounts = wl_mounts_new(pid),
                            .directory = g_file_read_link(link, NULL),
                            .seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    if (self->directory)
        put_start(self, library, link);
    return self;
}

void wl_class_path_free(wl_class_path *class_path)
{
    g_hash_table_unref(class_path->seen);
    g_free(class_path->directory);
    wl_mounts_free(class_path->mounts);
    g_free(class_path);
}

void wl_class_path_update(wl_class_path *class_path, uint64_t now_ns)
{
    if (!class_path->directory || now_ns < class_path->next_update_ns)
        return;
    if (!class_path->has_read_counter)
        put_counter(class_path);
    uint64_t descriptors = put_open_jars(class_path);
    uint64_t age_ns = MAX(now_ns, class_path->found_ns) - class_path->found_ns;
    uint64_t pause_ns = CLAMP(age_ns / PAUSES_PER_AGE, SHORTEST_PAUSE_NS, LONGEST_PAUSE_NS);
    class_path->next_update_ns = now_ns + MAX(pause_ns, descriptors * PAUSE_PER_DESCRIPTOR_NS);
}
