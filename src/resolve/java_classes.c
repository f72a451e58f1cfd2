/* java_classes.c: finds the jar or folder that a JVM took a class from. */
#include "resolve/java_classes.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "platform/clock.h"
#include "resolve/java_layout.h"

#define CLASS_PATH_FIELD "\nClass-Path: "

enum {
    MOST_MANIFEST_BYTES = 4 << 20,
    OLDEST_JAR_VERSION = 9,
    NEWEST_JAR_VERSION = 50,
};

/* Spring Boot's jars and web archives keep their own classes in a folder. */
static const char *const folders_in_jar[] = {"", "BOOT-INF/classes/", "WEB-INF/classes/"};

typedef struct {
    const char *path;
    bool is_opened;
    const wl_archive *jar; /* NULL for a folder */
    uint64_t modified_ns;
} entry;

struct wl_java_classes {
    wl_archives *archives;
    GHashTable *paths; /* owns those of `entries` */
    GArray *entries;
    GPtrArray *project_folders;
};

wl_archives *wl_archives_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)wl_archive_free);
}

const wl_archive *wl_archives_get(wl_archives *archives, const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    g_autofree char *key = g_strdup_printf("%" PRIu64 "%s", wl_timespec_ns(status.st_ctim), path);
    wl_archive *archive = g_hash_table_lookup(archives, key);
    if (!archive) {
        archive = wl_archive_new(path);
        g_hash_table_insert(archives, g_steal_pointer(&key), archive);
    }
    return archive;
}

wl_java_classes *wl_java_classes_new(wl_archives *archives)
{
    wl_java_classes *classes = g_new(wl_java_classes, 1);
    *classes = (wl_java_classes){
        archives, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        g_array_new(FALSE, FALSE, sizeof(entry)), g_ptr_array_new_with_free_func(g_free)};
    return classes;
}

void wl_java_classes_free(wl_java_classes *classes)
{
    g_ptr_array_unref(classes->project_folders);
    g_array_unref(classes->entries);
    g_hash_table_unref(classes->paths);
    g_free(classes);
}

static bool insert(wl_java_classes *classes, guint at, const char *path)
{
    if (g_hash_table_contains(classes->paths, path))
        return false;
    char *copy = g_strdup(path);
    g_hash_table_add(classes->paths, copy);
    g_array_insert_vals(classes->entries, at, &(entry){.path = copy}, 1);
    return true;
}

void wl_java_classes_add(wl_java_classes *classes, const char *path)
{
    if (!wl_java_is_build_file(path)) {
        insert(classes, classes->entries->len, path);
        return;
    }
    g_autofree char *folder = g_path_get_dirname(path), *top = wl_java_top_project(folder);
    if (top)
        wl_java_add_class_folders(classes->project_folders, top);
}

/* The URLs in a manifest's Class-Path. A line that starts with a space continues the one before. */
static GStrv read_manifest_urls(const wl_archive *jar)
{
    size_t size = 0;
    g_autofree char *bytes =
        wl_archive_read(jar, "META-INF/MANIFEST.MF", MOST_MANIFEST_BYTES, &size);
    const char *field = bytes ? strstr(bytes, CLASS_PATH_FIELD) : NULL;
    g_autoptr(GString) value = g_string_new(NULL);
    for (const char *at = field ? field + strlen(CLASS_PATH_FIELD) : ""; *at; at++) {
        if (*at == '\n' && *++at != ' ')
            break;
        if (at[-1] != '\n' && *at != '\r')
            g_string_append_c(value, *at);
    }
    return g_strsplit(value->str, " ", -1);
}

/* Surefire, for one, starts its JVMs with a jar that holds nothing but this list. */
static void insert_from_manifest(wl_java_classes *classes, guint at)
{
    entry jar = g_array_index(classes->entries, entry, at);
    g_autofree char *folder = g_path_get_dirname(jar.path);
    g_auto(GStrv) urls = read_manifest_urls(jar.jar);
    for (char **url = urls; *url; url++) {
        g_autofree char *name = g_uri_unescape_string(
            g_str_has_prefix(*url, "file:") ? strchr(*url, ':') + 1 : *url, "");
        g_autofree char *path = name && *name ? g_canonicalize_filename(name, folder) : NULL;
        at += path && insert(classes, at + 1, path);
    }
}

static entry open_entry(wl_java_classes *classes, guint at)
{
    entry *next = &g_array_index(classes->entries, entry, at);
    struct stat status;
    if (!next->is_opened && stat(next->path, &status) == 0 && S_ISREG(status.st_mode)) {
        next->jar = wl_archives_get(classes->archives, next->path);
        /* Not an entry's time, which reproducible builds fix, and which has no time zone. */
        next->modified_ns = wl_timespec_ns(status.st_mtim);
        insert_from_manifest(classes, at);
        next = &g_array_index(classes->entries, entry, at);
    }
    next->is_opened = true;
    return *next;
}

static wl_class_origin find_in_folder(const char *folder, const char *class_file)
{
    g_autofree char *path = g_build_filename(folder, class_file, NULL);
    struct stat status;
    return stat(path, &status) == 0
               ? (wl_class_origin){.path = folder, .built_ns = wl_timespec_ns(status.st_mtim)}
               : (wl_class_origin){0};
}

static bool has_versions(const wl_archive *jar, const char *class_file)
{
    for (int version = OLDEST_JAR_VERSION; version <= NEWEST_JAR_VERSION; version++) {
        g_autofree char *name = g_strdup_printf("META-INF/versions/%d/%s", version, class_file);
        if (wl_archive_has(jar, name))
            return true;
    }
    return false;
}

static wl_class_origin find_in_jar(entry jar, const char *class_file)
{
    for (size_t i = 0; i < G_N_ELEMENTS(folders_in_jar); i++) {
        g_autofree char *name = g_strconcat(folders_in_jar[i], class_file, NULL);
        if (wl_archive_has(jar.jar, name))
            return (wl_class_origin){jar.path, jar.modified_ns, has_versions(jar.jar, class_file)};
    }
    return (wl_class_origin){0};
}

/* Nothing tells the order in which a class loader of the program's own searches these. */
static wl_class_origin find_in_project(const wl_java_classes *classes, const char *class_file)
{
    wl_class_origin found = {0};
    for (guint i = 0; i < classes->project_folders->len; i++) {
        wl_class_origin next = find_in_folder(classes->project_folders->pdata[i], class_file);
        if (next.path && found.path)
            return (wl_class_origin){0};
        if (next.path)
            found = next;
    }
    return found;
}

wl_class_origin wl_java_classes_find(wl_java_classes *classes, const char *class_name)
{
    g_autofree char *stem = g_strdelimit(g_strdup(class_name), ".", '/');
    g_autofree char *class_file = g_strconcat(stem, ".class", NULL);
    for (guint i = 0; i < classes->entries->len; i++) {
        entry next = open_entry(classes, i);
        wl_class_origin found =
            next.jar ? find_in_jar(next, class_file) : find_in_folder(next.path, class_file);
        if (found.path)
            return found;
    }
    return find_in_project(classes, class_file);
}
