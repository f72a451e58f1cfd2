/* java_source.c: finds the source file of a class that a JVM ran.
 *
 * Many projects have a com/example/App.java. So the class is found first, as the JVM would find it,
 * and source is taken only from near there, or from where the user points. */
#include "resolve/java_source.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "platform/clock.h"
#include "resolve/java_places.h"

/* Reproducible images give their files a time of 1970 or 1980. */
#define FIRST_REAL_TIME_NS (UINT64_C(631152000) * WL_NS_PER_S)

typedef struct {
    const wl_image *image;
    guint paths_taken;
    wl_java_classes *classes;
    wl_java_places *jdk, *launched, *moved;
    bool is_jdk_replaced;
    GHashTable *near;   /* wl_java_places, by the path of a jar or a folder of classes */
    GHashTable *missed; /* paths of source files */
} jvm;

struct wl_java_source {
    const wl_resolve_options *options;
    wl_archives *archives;
    GHashTable *jvms; /* by image */
    GPtrArray *named; /* wl_java_places, one for each folder that the user gave; NULL at first */
};

static void free_jvm(void *pointer)
{
    jvm *self = pointer;
    g_hash_table_unref(self->missed);
    g_hash_table_unref(self->near);
    wl_java_places_free(self->moved);
    wl_java_places_free(self->launched);
    wl_java_places_free(self->jdk);
    wl_java_classes_free(self->classes);
    g_free(self);
}

wl_java_source *wl_java_source_new(const wl_resolve_options *options)
{
    wl_java_source *source = g_new(wl_java_source, 1);
    *source = (wl_java_source){options, wl_archives_new(),
                               g_hash_table_new_full(NULL, NULL, NULL, free_jvm), NULL};
    return source;
}

void wl_java_source_free(wl_java_source *source)
{
    g_clear_pointer(&source->named, g_ptr_array_unref);
    g_hash_table_unref(source->jvms);
    g_hash_table_unref(source->archives);
    g_free(source);
}

/* A package manager keeps a file's old time of modification. */
static bool is_jdk_replaced(const wl_image *image, const char *source_zip)
{
    g_autofree char *classes = g_canonicalize_filename("../modules", source_zip);
    struct stat status;
    return stat(classes, &status) == 0 && wl_timespec_ns(status.st_ctim) > image->modified_ns;
}

static GPtrArray *moved_paths(const wl_java_source *source, const char *path)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    wl_add_mapped_paths(paths, path, source->options->source_maps);
    return paths;
}

static void take_search_path(const wl_java_source *source, jvm *self, const char *path)
{
    bool is_source = true;
    if (g_str_has_suffix(path, "/lib/src.zip")) {
        wl_java_places_add(self->jdk, path);
        self->is_jdk_replaced = is_jdk_replaced(self->image, path);
    } else if (g_str_has_suffix(path, ".java")) {
        wl_java_places_add(self->launched, path);
    } else {
        wl_java_classes_add(self->classes, path);
        is_source = false;
    }
    g_autoptr(GPtrArray) moved = moved_paths(source, path);
    for (guint i = 0; i < moved->len; i++)
        (is_source ? wl_java_places_add : wl_java_places_add_near)(self->moved, moved->pdata[i]);
}

static jvm *jvm_of(wl_java_source *source, const wl_image *image)
{
    jvm *self = g_hash_table_lookup(source->jvms, image);
    if (!self) {
        self = g_new(jvm, 1);
        *self = (jvm){.image = image,
                      .classes = wl_java_classes_new(source->archives),
                      .jdk = wl_java_places_new(source->archives),
                      .launched = wl_java_places_new(source->archives),
                      .moved = wl_java_places_new(source->archives),
                      .near = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
                                                    (GDestroyNotify)wl_java_places_free),
                      .missed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
        g_hash_table_insert(source->jvms, (void *)image, self);
    }
    if (self->paths_taken < image->search_paths->len)
        g_hash_table_remove_all(self->missed);
    for (; self->paths_taken < image->search_paths->len; self->paths_taken++)
        if (g_path_is_absolute(image->search_paths->pdata[self->paths_taken]))
            take_search_path(source, self, image->search_paths->pdata[self->paths_taken]);
    return self;
}

static void add_named(wl_java_source *source, const char *path)
{
    wl_java_places *places = wl_java_places_new(source->archives);
    wl_java_places_add(places, path);
    g_ptr_array_add(source->named, places);
}

static wl_source_file *find_named(wl_java_source *source, const char *path, uint64_t built_ns)
{
    if (!source->named) {
        source->named = g_ptr_array_new_with_free_func((GDestroyNotify)wl_java_places_free);
        for (const char *const *map = source->options->source_maps; map && *map; map++)
            add_named(source, strchr(*map, '=') + 1);
        for (const char *const *folder = source->options->source_dirs; folder && *folder; folder++)
            add_named(source, *folder);
    }
    wl_source_file *file = NULL;
    for (guint i = 0; !file && i < source->named->len; i++)
        file = wl_java_places_find(source->named->pdata[i], path, built_ns);
    return file;
}

/* No source that changed after the JVM started is trusted, whenever its class was built. */
static uint64_t latest_source_ns(const jvm *self, wl_class_origin origin)
{
    return origin.built_ns < FIRST_REAL_TIME_NS ? self->image->modified_ns
                                                : MIN(origin.built_ns, self->image->modified_ns);
}

static wl_source_file *find_near(wl_java_source *source, jvm *self, wl_class_origin origin,
                                 const char *path)
{
    wl_java_places *places = g_hash_table_lookup(self->near, origin.path);
    if (!places) {
        places = wl_java_places_new(source->archives);
        g_autofree char *real_path = realpath(origin.path, NULL);
        if (real_path && strcmp(real_path, origin.path) != 0 &&
            !g_str_has_prefix(origin.path, "/proc/")) /* where a root reads as a link to ours */
            wl_java_places_add_near(places, real_path);
        wl_java_places_add_near(places, origin.path);
        g_hash_table_insert(self->near, (void *)origin.path, places);
    }
    /* What stands in the place of the class that ran says nothing about that one's age. */
    bool is_replaced =
        source->options->is_after_recording && origin.built_ns > self->image->modified_ns;
    return wl_java_places_find(places, path, is_replaced ? 0 : latest_source_ns(self, origin));
}

/* Searching for these would list every jar, in vain. */
static bool is_only_in_jdk(const char *path)
{
    return g_str_has_prefix(path, "java/") || g_str_has_prefix(path, "jdk/") ||
           g_str_has_prefix(path, "sun/");
}

/* In the order of the JVM's own class loaders. */
static wl_source_file *find_original(wl_java_source *source, jvm *self, const char *class_name,
                                     const char *path, wl_class_origin *origin)
{
    uint64_t started_ns = self->image->modified_ns;
    wl_source_file *file = wl_java_places_find(self->launched, path, started_ns);
    if (!file)
        file = wl_java_places_find(self->jdk, path, self->is_jdk_replaced ? 0 : started_ns);
    if (file || is_only_in_jdk(path))
        return file;
    *origin = wl_java_classes_find(self->classes, class_name);
    return origin->path && !origin->has_versions ? find_near(source, self, *origin, path) : NULL;
}

/* The order, and the rule for newer files, are those of wl_source_file_find. */
static wl_source_file *find(wl_java_source *source, jvm *self, const char *class_name,
                            const char *path)
{
    wl_class_origin origin = {0};
    g_autoptr(wl_source_file) original = find_original(source, self, class_name, path, &origin);
    uint64_t built_ns = latest_source_ns(self, origin);
    wl_source_file *file = wl_java_places_find(self->moved, path, built_ns);
    if (!file && (!original || original->is_newer_than_binary))
        file = find_named(source, path, built_ns);
    if (file || !original ||
        (original->is_newer_than_binary && source->options->is_after_recording))
        return file;
    return g_steal_pointer(&original);
}

wl_source_file *wl_java_source_find(wl_java_source *source, const wl_image *image,
                                    const char *class_name, const char *path)
{
    jvm *self = jvm_of(source, image);
    /* A class file may name anything as its source. */
    if (g_hash_table_contains(self->missed, path) || strstr(path, "../"))
        return NULL;
    wl_source_file *file = find(source, self, class_name, path);
    if (!file)
        g_hash_table_add(self->missed, g_strdup(path));
    return file;
}
