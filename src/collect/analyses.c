/* analyses.c: the table of analysis types, and the user's key files. */
#include "collect/analyses.h"

#include "base/error.h"
#include "base/suggest.h"
#include "base/text_file.h"
#include "platform/sysfs.h"

#define SUFFIX ".ini"

typedef struct {
    const char *name;
    const char *description;
    const char *knobs; /* "KNOB=VALUE ...": where it differs from the initial values */
} built_in;

static const built_in built_ins[] = {
    {"hotspots", "where the CPU time goes: process, thread, function, line and instruction",
     "cpu-sampling=on"},
    {"energy", "what drains the battery: sleep, frequencies, wake-ups, joules and devices",
     "cpu-sampling=on sleep-data=on frequency-data=on meters=on platform-data=on"},
    {"frequency", "how fast each CPU ran", "frequency-data=on"},
    {"sleep", "how deeply each CPU slept, and what woke it", "sleep-data=on"},
};

void wl_analysis_clear(wl_analysis *analysis)
{
    g_free(analysis->description);
}

/* Not g_get_user_config_dir, whose look-up of the user can crash a static program. */
static char *user_folder(void)
{
    const char *config = g_getenv("XDG_CONFIG_HOME");
    const char *home = g_getenv("HOME");
    return config && *config
               ? g_build_filename(config, "wattline", "analyses", NULL)
               : g_build_filename(home ? home : "/", ".config", "wattline", "analyses", NULL);
}

bool wl_analysis_is_built_in(const char *name)
{
    return WL_FIND_ROW(built_ins, G_N_ELEMENTS(built_ins), "analysis", name, NULL) != NULL;
}

/* The working folder may hold other programs' files with the same suffix. */
static bool looks_like_analysis(const char *path)
{
    g_autofree char *text = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                ? wl_read_text_file(path, "analysis", NULL)
                                : NULL;
    return text &&
           g_regex_match_simple("^\\s*\\[knobs\\]", text, G_REGEX_CASELESS | G_REGEX_MULTILINE, 0);
}

static void add_names(GPtrArray *names, const char *folder, bool has_other_files)
{
    g_autoptr(GPtrArray) files = wl_sysfs_list("", "%s", folder);
    for (guint i = 0; i < files->len; i++) {
        const char *file = files->pdata[i];
        if (!g_str_has_suffix(file, SUFFIX) || (has_other_files && !looks_like_analysis(file)))
            continue;
        g_autofree char *name = g_strndup(file, strlen(file) - strlen(SUFFIX));
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
}

GPtrArray *wl_analysis_names(void)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(built_ins); i++)
        g_ptr_array_add(names, g_strdup(built_ins[i].name));
    g_autofree char *folder = user_folder();
    add_names(names, ".", true);
    add_names(names, folder, false);
    return names;
}

static bool set_entry(wl_analysis *analysis, const char *group, const char *key, const char *value,
                      GError **error)
{
    if (g_ascii_strcasecmp(group, "knobs") == 0) {
        g_autofree char *bare = wl_bare_value(value);
        g_autofree char *assignment = g_strconcat(key, "=", bare, NULL);
        return wl_settings_assign(&analysis->settings, assignment, error);
    }
    if (g_ascii_strcasecmp(group, "analysis") != 0 || g_ascii_strcasecmp(key, "description") != 0)
        return wl_fail(error, WL_ERROR_USAGE,
                       "'%s' does not belong under [%s]; put the description under [analysis], and "
                       "knobs under [knobs]",
                       key, group);
    g_free(analysis->description);
    analysis->description = g_strchomp(g_strdup(value));
    return true;
}

static bool read_entries(wl_analysis *analysis, GKeyFile *file, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
    for (char **group = groups; *group; group++) {
        g_auto(GStrv) keys = g_key_file_get_keys(file, *group, NULL, NULL);
        for (char **key = keys; *key; key++) {
            g_autofree char *value = g_key_file_get_value(file, *group, *key, NULL);
            if (!g_hash_table_add(seen, g_strdelimit(g_ascii_strdown(*key, -1), "_", '-')))
                return wl_fail(error, WL_ERROR_USAGE, "%s is set twice; remove one of the lines",
                               *key);
            if (!set_entry(analysis, *group, *key, value, error))
                return false;
        }
    }
    return true;
}

static bool load_file(wl_analysis *analysis, const char *path, GError **error)
{
    g_autofree char *text = wl_read_text_file(path, "analysis", error);
    if (!text)
        return false;
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autoptr(GError) cause = NULL;
    if (!g_key_file_load_from_data(file, text, strlen(text), G_KEY_FILE_KEEP_TRANSLATIONS, &cause))
        return wl_fail(error, WL_ERROR_FORMAT,
                       "%s: %s; 'wattline list analyses energy' prints an example", path,
                       cause->message);
    if (read_entries(analysis, file, error))
        return true;
    g_prefix_error(error, "%s: ", path);
    return false;
}

static char *find_file(const char *name)
{
    if (strchr(name, '/') || g_str_has_suffix(name, SUFFIX))
        return g_strdup(name);
    g_autofree char *folder = user_folder();
    const char *const folders[] = {".", folder};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *path = g_strconcat(folders[i], "/", name, SUFFIX, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return NULL;
}

bool wl_analysis_load(wl_analysis *analysis, const char *name, GError **error)
{
    wl_settings_init(&analysis->settings);
    const built_in *ours = WL_FIND_ROW(built_ins, G_N_ELEMENTS(built_ins), "analysis", name, NULL);
    if (!ours) {
        g_autofree char *path = find_file(name);
        g_autoptr(GPtrArray) names = path ? NULL : wl_analysis_names();
        return path ? load_file(analysis, path, error)
                    : wl_fail_unknown(error, "analysis", name, names);
    }
    analysis->description = g_strdup(ours->description);
    g_auto(GStrv) assignments = g_strsplit(ours->knobs, " ", -1);
    for (char **assignment = assignments; *assignment; assignment++)
        if (!wl_settings_assign(&analysis->settings, *assignment, error))
            return false;
    return true;
}

char *wl_analysis_to_text(const wl_analysis *analysis)
{
    g_autofree char *folder = user_folder();
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    "# Save this as NAME" SUFFIX " in %s or the working\n"
                    "# folder, edit it, and run 'wattline record -a NAME'.\n\n"
                    "[analysis]\ndescription = %s\n\n[knobs]\n",
                    folder, analysis->description ? analysis->description : "");
    for (const wl_knob *knob = wl_knobs; knob < wl_knobs + wl_knob_count; knob++) {
        g_autofree char *value = wl_knob_value(knob, &analysis->settings);
        g_string_append_printf(text, "# %s\n%s = %s\n", knob->description, knob->name, value);
    }
    return g_string_free(text, FALSE);
}

bool wl_analysis_save_here(const wl_analysis *analysis, const char *name, GError **error)
{
    g_autofree char *path = g_strconcat(name, SUFFIX, NULL), *text = wl_analysis_to_text(analysis);
    if (wl_analysis_is_built_in(name) ||
        (g_file_test(path, G_FILE_TEST_EXISTS) && !looks_like_analysis(path)))
        return wl_fail(error, WL_ERROR_USAGE,
                       "'%s' is the name of a built-in analysis or of another file; choose another",
                       name);
    return g_file_set_contents(path, text, -1, error);
}

bool wl_settings_for(wl_settings *settings, const char *names, GError **error)
{
    g_auto(GStrv) list = g_strsplit(*names ? names : ",", ",", -1);
    wl_settings_init(settings);
    for (char **name = list; *name; name++) {
        g_auto(wl_analysis) analysis = {0};
        if (!wl_analysis_load(&analysis, g_strstrip(*name), error))
            return false;
        wl_settings_merge(settings, &analysis.settings);
    }
    return true;
}
