/* java_layout.c: where Java's build tools keep source, as seen from the classes that they built. */
#include "resolve/java_layout.h"

#include <fnmatch.h>
#include <string.h>

#include "platform/sysfs.h"

enum {
    MOST_MODULE_DEPTH = 4
};

static const char *const build_files[] = {
    "pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts", NULL,
};

/* Where a project puts jars and folders of classes. The first that fits counts. */
static const char *const outputs[] = {
    "build/install/*/lib/*",
    "build/classes/*/*",
    "build/libs/*",
    "out/production/*",
    "out/test/*",
    "target/*",
    "target/*/*",
    "build/*",
    "out/*",
    "bin/*",
    "dist/*",
    "mods/*",
};

static const char *const class_folders[] = {"target/classes", "target/test-classes",
                                            "build/classes/*/*"};
static const char *const generated_roots[] = {"target/generated-sources/*",
                                              "target/generated-test-sources/*",
                                              "build/generated/sources/*/*/*"};
static const char *const languages[] = {"java", "kotlin", "scala", "groovy"};

/* Adds what matches `pattern`, in which a whole name may be a star. Unlike glob(), this takes
 * `folder` as it is, and needs no user database in a static program. */
static void add_matches(GPtrArray *paths, const char *folder, const char *pattern)
{
    const char *star = strchr(pattern, '*');
    g_autofree char *fixed = g_strndup(pattern, star ? (size_t)(star - pattern) : strlen(pattern));
    g_autofree char *path = g_build_filename(folder, fixed, NULL);
    if (!star) {
        if (g_file_test(path, G_FILE_TEST_EXISTS) &&
            !g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
            g_ptr_array_add(paths, g_steal_pointer(&path));
        return;
    }
    g_autoptr(GPtrArray) names = wl_sysfs_list("", "%s", path);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *inner = g_build_filename(path, names->pdata[i], NULL);
        add_matches(paths, inner, star + 1);
    }
}

char *wl_java_build_file(const char *folder)
{
    for (const char *const *name = build_files; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

bool wl_java_is_build_file(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return g_strv_contains(build_files, name);
}

static bool is_project(const char *folder)
{
    g_autofree char *build_file = wl_java_build_file(folder);
    return build_file != NULL;
}

char *wl_java_project_of(const char *classes)
{
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++)
        for (const char *slash = strchr(classes, '/'); slash; slash = strchr(slash + 1, '/'))
            if (fnmatch(outputs[i], slash + 1, FNM_PATHNAME) == 0)
                return g_strndup(classes, MAX(slash - classes, 1));
    return g_path_get_dirname(classes);
}

static void add_source_set(GPtrArray *roots, const char *project, const char *set)
{
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++) {
        g_autofree char *pattern = g_build_filename("src", set, languages[i], NULL);
        add_matches(roots, project, pattern);
    }
}

static void add_own_roots(GPtrArray *roots, const char *project)
{
    add_source_set(roots, project, "*");
    for (size_t i = 0; i < G_N_ELEMENTS(generated_roots); i++)
        add_matches(roots, project, generated_roots[i]);
    add_matches(roots, project, "src");
}

void wl_java_add_roots_near(GPtrArray *roots, const char *classes)
{
    g_autofree char *name = g_path_get_basename(classes), *parent = g_path_get_dirname(classes);
    g_autofree char *project = wl_java_project_of(classes);
    g_autofree char *sources = g_build_filename(project, "src", name, NULL);
    bool is_test = strcmp(name, "test-classes") == 0 || g_str_has_suffix(name, "-tests.jar");
    if (g_file_test(classes, G_FILE_TEST_IS_DIR))
        add_matches(roots, classes, "");
    /* Gradle names a folder of classes after its source set, and javac after its module. */
    add_source_set(roots, project, is_test ? "test" : name);
    add_source_set(roots, project, "main");
    add_matches(roots, sources, "");
    add_own_roots(roots, project);
    add_matches(roots, parent, "");
    add_matches(roots, project, "");
}

void wl_java_add_source_jars(GPtrArray *archives, const char *jar)
{
    if (!g_str_has_suffix(jar, ".jar"))
        return;
    g_autofree char *folder = g_path_get_dirname(jar), *stem = g_path_get_basename(jar);
    *strrchr(stem, '.') = '\0';
    g_autofree char *name = g_strconcat(stem, "-sources.jar", NULL);
    add_matches(archives, folder, name);
    /* Gradle's cache has GROUP/ARTIFACT/VERSION/CHECKSUM/FILE. */
    g_autofree char *version = g_path_get_dirname(folder);
    g_autofree char *by_checksum = g_build_filename("*", name, NULL);
    if (strstr(jar, "/modules-2/files-"))
        add_matches(archives, version, by_checksum);
}

char *wl_java_top_project(const char *project)
{
    char *top = is_project(project) ? g_strdup(project) : NULL;
    g_autofree char *folder = g_strdup(project);
    /* One folder without a build file may lie between a project and its modules. */
    for (int up = 0, gap = 0; up < MOST_MODULE_DEPTH && gap < 2; up++) {
        g_autofree char *below = folder;
        folder = g_path_get_dirname(below);
        gap = is_project(folder) ? 0 : gap + 1;
        if (gap == 0) {
            g_free(top);
            top = g_strdup(folder);
        }
    }
    return top;
}

/* A Gradle module needs no script of its own. */
static bool is_module(const char *folder)
{
    g_autofree char *sources = g_build_filename(folder, "src/main", NULL);
    return is_project(folder) || g_file_test(sources, G_FILE_TEST_IS_DIR);
}

/* One plain folder, such as "services", may group modules. */
static void add_modules(GPtrArray *modules, const char *parent, int depth, bool may_group)
{
    g_autoptr(GDir) listing = depth < MOST_MODULE_DEPTH ? g_dir_open(parent, 0, NULL) : NULL;
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *folder = g_build_filename(parent, name, NULL);
        if (*name == '.' || !g_file_test(folder, G_FILE_TEST_IS_DIR))
            continue;
        bool is_found = is_module(folder);
        if (is_found)
            g_ptr_array_add(modules, g_strdup(folder));
        if (is_found || may_group)
            add_modules(modules, folder, depth + 1, is_found);
    }
}

static void for_each_module(GPtrArray *paths, const char *project,
                            void (*add)(GPtrArray *paths, const char *module))
{
    g_autoptr(GPtrArray) modules = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(modules, g_strdup(project));
    add_modules(modules, project, 0, true);
    for (guint i = 0; i < modules->len; i++)
        add(paths, modules->pdata[i]);
}

void wl_java_add_source_roots(GPtrArray *roots, const char *project)
{
    for_each_module(roots, project, add_own_roots);
}

static void add_own_class_folders(GPtrArray *folders, const char *module)
{
    for (size_t i = 0; i < G_N_ELEMENTS(class_folders); i++)
        add_matches(folders, module, class_folders[i]);
}

void wl_java_add_class_folders(GPtrArray *folders, const char *project)
{
    for_each_module(folders, project, add_own_class_folders);
}
