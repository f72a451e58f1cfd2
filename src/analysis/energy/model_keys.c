/* model_keys.c: reads a power model from a key file. */
#include <stddef.h>
#include <string.h>

#include "analysis/energy/model.h"
#include "base/error.h"
#include "base/suggest.h"
#include "base/text_file.h"

#define BUSY_PREFIX "busy-w."
#define IDLE_PREFIX "idle-w."

enum {
    MOST_W = 100000
};

typedef struct {
    const char *name;
    size_t offset; /* of its watts */
} plain_key;

static const plain_key machine_keys[] = {
    {"base-w", offsetof(wl_power_model, base_w)},
    {"awake-w", offsetof(wl_power_model, awake_w)},
};

static const plain_key group_keys[] = {
    {"busy-w", 0}, /* a point, and so read apart */
    {"idle-w", offsetof(wl_cpu_group, idle_w)},
    {"cluster-w", offsetof(wl_cpu_group, cluster_w)},
};

static bool set_plain(void *owner, const plain_key *key, double watts)
{
    if (key)
        *(double *)((char *)owner + key->offset) = watts;
    return key != NULL;
}

static bool parse_frequency(const char *text, uint32_t *khz, GError **error)
{
    static const struct {
        const char *name;
        double khz;
    } units[] = {{"khz", 1}, {"mhz", 1e3}, {"ghz", 1e6}};
    char *unit = NULL;
    double number = g_ascii_strtod(text, &unit);
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        double value = number * units[i].khz;
        if (g_str_equal(unit + strspn(unit, " "), units[i].name) && value >= 1 && value < 1e9) {
            *khz = (uint32_t)(value + 0.5);
            return true;
        }
    }
    return wl_fail(error, WL_ERROR_FORMAT,
                   "'%s' is not a frequency; write it with its unit, as in busy-w.1800MHz", text);
}

static bool set_group_key(wl_cpu_group *group, const char *key, double watts, GError **error)
{
    if (g_str_has_prefix(key, IDLE_PREFIX)) {
        wl_state_power state = {g_strdup(key + strlen(IDLE_PREFIX)), watts};
        g_array_append_val(group->states, state);
        return true;
    }
    wl_power_point point = {.watts = watts};
    if (g_str_has_prefix(key, BUSY_PREFIX)) {
        if (!parse_frequency(key + strlen(BUSY_PREFIX), &point.khz, error))
            return false;
    } else if (!g_str_equal(key, "busy-w")) {
        g_autofree char *stem = g_strndup(key, strcspn(key, "."));
        const plain_key *row =
            WL_FIND_ROW(group_keys, G_N_ELEMENTS(group_keys), "key", stem, error);
        if (row && !g_str_equal(stem, key))
            return wl_fail(error, WL_ERROR_FORMAT, "%s takes nothing after its name", stem);
        return set_plain(group, row, watts);
    }
    return wl_cpu_group_add_point(group, point) ||
           wl_fail(error, WL_ERROR_FORMAT, "the frequency of %s is given twice; remove one", key);
}

static bool overlaps(const wl_power_model *model, wl_cpu_range range)
{
    for (guint i = 0; i < model->groups->len; i++) {
        const GArray *cpus = ((const wl_cpu_group *)model->groups->pdata[i])->cpus;
        for (guint at = 0; at < cpus->len; at++) {
            const wl_cpu_range *other = &g_array_index(cpus, wl_cpu_range, at);
            if (other->first <= range.last && range.first <= other->last)
                return true;
        }
    }
    return false;
}

static bool parse_cpus(const wl_power_model *model, wl_cpu_group *group, const char *list,
                       GError **error)
{
    g_auto(GStrv) words = g_strsplit(list, ",", -1);
    for (char **word = words; *word; word++) {
        g_auto(GStrv) ends = g_strsplit(*word, "-", 2);
        guint64 first = 0;
        guint64 last = 0;
        if (!ends[0] ||
            !g_ascii_string_to_unsigned(g_strstrip(ends[0]), 10, 0, G_MAXINT, &first, NULL) ||
            !g_ascii_string_to_unsigned(g_strstrip(ends[ends[1] != NULL]), 10, first, G_MAXINT,
                                        &last, NULL))
            return wl_fail(error, WL_ERROR_FORMAT, "that is not a list of CPUs, such as 0-3,8");
        wl_cpu_range range = {(uint32_t)first, (uint32_t)last};
        if (overlaps(model, range))
            return wl_fail(error, WL_ERROR_FORMAT, "a CPU is listed twice; put it in one section");
        g_array_append_val(group->cpus, range);
    }
    return true;
}

static char *folded(const char *name)
{
    return g_strstrip(g_ascii_strdown(name, -1));
}

/* With no group, the keys are the machine's. */
static bool read_keys(wl_power_model *model, wl_cpu_group *group, GKeyFile *file,
                      const char *section, GError **error)
{
    g_auto(GStrv) keys = g_key_file_get_keys(file, section, NULL, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **written = keys; *written; written++) {
        g_autofree char *key = g_strdelimit(folded(*written), "_", '-');
        g_autofree char *whole = g_key_file_get_value(file, section, *written, NULL);
        g_autofree char *value = wl_bare_value(whole);
        double watts = 0;
        if (!g_hash_table_add(seen, g_strdup(key)))
            return wl_fail(error, WL_ERROR_FORMAT, "%s is given twice; remove one", *written);
        if (!wl_parse_amount(value, *written, &watts, error))
            return false;
        if (watts > MOST_W)
            return wl_fail(error, WL_ERROR_FORMAT, "%s is too large; values are watts", *written);
        /* A state's name keeps its underscores. */
        if (g_str_has_prefix(key, IDLE_PREFIX))
            g_strlcpy(key + strlen(IDLE_PREFIX), *written + strlen(IDLE_PREFIX),
                      strlen(key) - strlen(IDLE_PREFIX) + 1);
        if (group ? !set_group_key(group, key, watts, error)
                  : !set_plain(
                        model,
                        WL_FIND_ROW(machine_keys, G_N_ELEMENTS(machine_keys), "key", key, error),
                        watts))
            return false;
    }
    return true;
}

static bool check_group(const wl_cpu_group *group, GError **error)
{
    if (!group->points->len)
        return wl_fail(error, WL_ERROR_FORMAT, "busy-w is missing; give the watts of one busy CPU");
    if (group->points->len > 1 && g_array_index(group->points, wl_power_point, 0).khz == 0)
        return wl_fail(error, WL_ERROR_FORMAT,
                       "busy-w is given both with and without a frequency; keep one form");
    return true;
}

static bool read_section(wl_power_model *model, GKeyFile *file, const char *section,
                         GHashTable *seen, GError **error)
{
    static const char *const kinds[] = {"machine", "cpus"};
    g_autofree char *name = folded(section);
    size_t length = strcspn(name, " \t");
    g_autofree char *kind = g_strndup(name, length);
    if (!WL_FIND_ROW(kinds, G_N_ELEMENTS(kinds), "section", kind, error))
        return false;
    bool is_machine = g_str_equal(kind, "machine");
    if (!g_hash_table_add(seen, g_strdup(is_machine ? kind : name)))
        return wl_fail(error, WL_ERROR_FORMAT, "the section is given twice; merge the two");
    if (is_machine)
        return read_keys(model, NULL, file, section, error);
    wl_cpu_group *group = wl_power_model_add_group(model);
    return parse_cpus(model, group, name + length, error) &&
           read_keys(model, group, file, section, error) && check_group(group, error);
}

wl_power_model *wl_parse_key_model(const char *name, const char *text, GError **error)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    if (!g_key_file_load_from_data(file, text, (gsize)-1, G_KEY_FILE_KEEP_TRANSLATIONS, error))
        return NULL;
    g_autoptr(wl_power_model) model = wl_power_model_new(name);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) sections = g_key_file_get_groups(file, NULL);
    for (char **section = sections; *section; section++) {
        if (!read_section(model, file, *section, seen, error)) {
            g_prefix_error(error, "in [%s], ", *section);
            return NULL;
        }
    }
    if (model->groups->len)
        return g_steal_pointer(&model);
    wl_fail(error, WL_ERROR_FORMAT, "it describes no CPU; add a section [cpus] with a key busy-w");
    return NULL;
}
