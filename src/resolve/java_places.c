/* java_places.c: a set of folders and archives that may hold Java source. */
#include "resolve/java_places.h"

#include "resolve/java_layout.h"
#include "resolve/java_syntax.h"

struct wl_java_places {
    wl_archives *listed;
    /* Paths, in the order in which they are tried. */
    GPtrArray *files;
    GPtrArray *roots;
    GPtrArray *archives;
    GPtrArray *module_roots; /* in no order among themselves */
};

wl_java_places *wl_java_places_new(wl_archives *archives)
{
    wl_java_places *places = g_new(wl_java_places, 1);
    *places = (wl_java_places){
        archives, g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free),
        g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free)};
    return places;
}

void wl_java_places_free(wl_java_places *places)
{
    g_ptr_array_unref(places->module_roots);
    g_ptr_array_unref(places->archives);
    g_ptr_array_unref(places->roots);
    g_ptr_array_unref(places->files);
    g_free(places);
}

void wl_java_places_add(wl_java_places *places, const char *path)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_ptr_array_add(places->roots, g_strdup(path));
        wl_java_add_source_roots(places->module_roots, path);
    } else {
        g_ptr_array_add(g_str_has_suffix(path, ".java") ? places->files : places->archives,
                        g_strdup(path));
    }
}

void wl_java_places_add_near(wl_java_places *places, const char *classes)
{
    wl_java_add_roots_near(places->roots, classes);
    if (g_file_test(classes, G_FILE_TEST_IS_DIR))
        return;
    wl_java_add_source_jars(places->archives, classes);
    /* A jar may bundle the classes of other modules. */
    g_autofree char *project = wl_java_project_of(classes), *top = wl_java_top_project(project);
    if (top)
        wl_java_add_source_roots(places->module_roots, top);
}

static const char *name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Takes `candidate`, which may be NULL. */
static wl_source_file *if_in_package(wl_source_file *candidate, const char *path)
{
    g_autoptr(wl_source_file) file = candidate;
    g_autofree char *package = file ? wl_java_package_folder(file) : NULL;
    bool fits =
        package && g_str_has_prefix(path, package) && path + strlen(package) == name_of(path);
    return fits ? g_steal_pointer(&file) : NULL;
}

static wl_source_file *read_below(const char *root, const char *end, const char *path,
                                  uint64_t built_ns)
{
    g_autofree char *place = g_build_filename(root, end, NULL);
    return if_in_package(wl_source_file_read(place, built_ns), path);
}

static wl_source_file *find_in_files(const GPtrArray *files, const char *path, uint64_t built_ns)
{
    wl_source_file *file = NULL;
    for (guint i = 0; !file && i < files->len; i++)
        if (strcmp(name_of(files->pdata[i]), name_of(path)) == 0)
            file = if_in_package(wl_source_file_read(files->pdata[i], built_ns), path);
    return file;
}

/* javac takes a file from any folder, and Kotlin's custom is to leave out the common package. */
static wl_source_file *find_in_roots(const GPtrArray *roots, const char *path, uint64_t built_ns)
{
    wl_source_file *file = NULL;
    for (guint i = 0; i < roots->len; i++)
        for (const char *end = path; !file && end; end = strchr(end + 1, '/'))
            file = read_below(roots->pdata[i], end, path, built_ns);
    return file;
}

static wl_source_file *read_entry(const wl_archive *archive, const char *folder, const char *path)
{
    g_autofree char *name = g_build_filename(folder, path, NULL);
    size_t size = 0;
    char *text = wl_archive_read(archive, name, WL_MOST_SOURCE_BYTES, &size);
    return if_in_package(wl_source_file_new(text, size), path);
}

/* The JDK's src.zip has a folder for each module. */
static wl_source_file *find_in_archive(const wl_archive *archive, const char *path)
{
    const GPtrArray *folders = wl_archive_top_folders(archive);
    wl_source_file *file = read_entry(archive, "", path);
    for (guint i = 0; !file && i < folders->len; i++)
        file = read_entry(archive, folders->pdata[i], path);
    return file;
}

/* If two modules differ on the file, either may be the wrong one. */
static wl_source_file *find_in_modules(const GPtrArray *roots, const char *path, uint64_t built_ns)
{
    g_autoptr(wl_source_file) file = NULL;
    for (guint i = 0; i < roots->len; i++) {
        g_autoptr(wl_source_file) next = read_below(roots->pdata[i], path, path, built_ns);
        if (next && file && !wl_source_file_equals(next, file))
            return NULL;
        if (!file)
            file = g_steal_pointer(&next);
    }
    return g_steal_pointer(&file);
}

wl_source_file *wl_java_places_find(wl_java_places *places, const char *path, uint64_t built_ns)
{
    wl_source_file *file = find_in_files(places->files, path, built_ns);
    if (!file)
        file = find_in_roots(places->roots, path, built_ns);
    for (guint i = 0; !file && i < places->archives->len; i++) {
        file = find_in_archive(wl_archives_get(places->listed, places->archives->pdata[i]), path);
        /* An archive's own time says nothing: it is made, or fetched, after its classes. */
        if (file)
            file->is_newer_than_binary = built_ns == 0;
    }
    return file ? file : find_in_modules(places->module_roots, path, built_ns);
}
