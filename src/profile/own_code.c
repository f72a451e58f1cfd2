/* own_code.c: tells the user's own code from the libraries that it calls the kernel through. */
#include "profile/own_code.h"

typedef enum {
    NOT_USER_SPACE,
    RUNTIME,      /* the language's own library */
    JAVA_LIBRARY, /* where a pool's or a timer's thread waits, with no frame of the user's */
    SYSTEM_LIBRARY,
    OWN_WITHOUT_LINE, /* this may be a runtime that was linked statically */
    OWN,
} ownership;

static const char *const runtimes[] = {
    "libc.so",   "libc-",      "libpthread", "librt",     "libm.so",   "ld-",
    "libstdc++", "libc++",     "libgcc",     "libstd-",   "libgomp",   "libomp",
    "libjvm.so", "libjava.so", "libnio.so",  "libnet.so", "libjli.so", NULL};
static const char *const runtime_files[] = {"java/", "javax/", "jdk/", "sun/", "node:", NULL};
/* What every wait in Java ends in, which so tells nothing. */
static const char *const java_waits[] = {"jdk/internal/", "java/util/concurrent/locks/",
                                         "java/lang/Object.", "java/lang/Thread.", NULL};
static const char *const system_folders[] = {"/usr/lib/x86_64-",
                                             "/usr/lib/aarch64-",
                                             "/usr/lib64/",
                                             "/usr/lib/lib",
                                             "/lib/",
                                             "/lib64/",
                                             "/system/lib",
                                             "/apex/",
                                             NULL};
/* Inline wrappers, such as a fortified poll or std::this_thread::sleep_for, and standard libraries
 * that are linked in with their lines. */
static const char *const system_sources[] = {
    "*/usr/include/*",    "*/include/c++/*",     "/rustc/*",
    "*library/std/src/*", "*library/core/src/*", "*/src/runtime/*.go",
    "*/src/runtime/*.s",  "*sysdeps/*",          NULL};

static bool starts_with_any(const char *text, const char *const *prefixes)
{
    while (*prefixes && !g_str_has_prefix(text, *prefixes))
        prefixes++;
    return *prefixes != NULL;
}

static ownership ownership_of_method(const wl_profile *profile, const wl_location *location)
{
    const char *file = wl_profile_text(profile, location->file);
    bool is_java = location->class_name != WL_NO_VALUE;
    if (!file)
        return is_java ? OWN_WITHOUT_LINE : RUNTIME;
    if (!starts_with_any(file, runtime_files))
        return OWN;
    return is_java && !starts_with_any(file, java_waits) ? JAVA_LIBRARY : RUNTIME;
}

static ownership ownership_of(const wl_profile *profile, const wl_location *location)
{
    const wl_profile_module *module = wl_module_of(profile, location);
    if (module->kind == WL_MODULE_JIT)
        return ownership_of_method(profile, location);
    if (module->kind != WL_MODULE_FILE && module->kind != WL_MODULE_ANONYMOUS)
        return NOT_USER_SPACE;
    const char *file = wl_profile_text(profile, location->file);
    for (const char *const *pattern = system_sources; file && *pattern; pattern++)
        if (g_pattern_match_simple(*pattern, file))
            return RUNTIME;
    if (starts_with_any(wl_profile_text(profile, module->name), runtimes))
        return RUNTIME;
    if (starts_with_any(wl_profile_text(profile, module->path), system_folders))
        return SYSTEM_LIBRARY;
    return location->line == WL_NO_VALUE ? OWN_WITHOUT_LINE : OWN;
}

uint32_t wl_own_location(const wl_profile *profile, const GArray *locations)
{
    uint32_t best = g_array_index(locations, uint32_t, 0);
    ownership most = NOT_USER_SPACE;
    for (guint level = 0; level < locations->len && most < OWN; level++) {
        uint32_t location = g_array_index(locations, uint32_t, level);
        ownership next = ownership_of(profile, wl_location_at(profile, location));
        if (next > most) {
            most = next;
            best = location;
        }
    }
    return best;
}
