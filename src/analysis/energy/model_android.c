/* model_android.c: reads a power model from Android's power_profile.xml, whose values are mA. */
#include <string.h>

#include "analysis/energy/model.h"
#include "base/error.h"
#include "base/suggest.h"

#define VOLTAGE_ITEM "battery.voltage"
#define USUAL_VOLTS 3.85
#define DUMMY_MA 0.1

/* The items for the CPUs. Those that end in "cluster" or "policy" are followed by a number. */
static const char *const cpu_items[] = {
    "cpu.suspend",
    "cpu.idle",
    "cpu.awake",
    "cpu.active",
    "cpu.speeds",
    "cpu.clusters.cores",
    "cpu.cluster_power.cluster",
    "cpu.core_speeds.cluster",
    "cpu.core_power.cluster",
    "cpu.speeds.cluster",
    "cpu.active.cluster",
    "cpu.scaling_policy_power.policy",
    "cpu.scaling_step_power.policy",
    "cpu.power_brackets.cluster",
    "cpu.power_brackets.policy",
};

typedef struct {
    GHashTable *items; /* name to GArray of double */
    char *name;        /* of the item being read; NULL if it is of no use */
    GString *text;
    double volts;
} profile_file;

static void clear_file(profile_file *file)
{
    g_hash_table_unref(file->items);
    g_string_free(file->text, TRUE);
    g_free(file->name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(profile_file, clear_file)

static bool is_word(const char *text, const char *word)
{
    return g_ascii_strcasecmp(text, word) == 0;
}

static bool begin_item(profile_file *file, const char *written, GError **error)
{
    g_autofree char *name = g_strstrip(g_ascii_strdown(written, -1));
    if (g_str_has_prefix(name, "cpu.")) {
        g_autofree char *stem = g_strndup(name, strcspn(name, "0123456789"));
        if (!WL_FIND_ROW(cpu_items, G_N_ELEMENTS(cpu_items), "item", stem, error))
            return false;
    } else if (!g_str_equal(name, VOLTAGE_ITEM)) {
        return true; /* the screen, the radios and so on */
    }
    if (!g_hash_table_insert(file->items, g_strdup(name),
                             g_array_new(FALSE, FALSE, sizeof(double))))
        return wl_fail(error, WL_ERROR_FORMAT, "%s is given twice; remove one", name);
    file->name = g_steal_pointer(&name);
    return true;
}

static void on_start(G_GNUC_UNUSED GMarkupParseContext *context, const char *element,
                     const char **names, const char **values, void *data, GError **error)
{
    profile_file *file = data;
    g_string_truncate(file->text, 0);
    if (!is_word(element, "item") && !is_word(element, "array"))
        return;
    g_clear_pointer(&file->name, g_free);
    for (size_t i = 0; names[i]; i++) {
        if (is_word(names[i], "name")) {
            begin_item(file, values[i], error);
            return;
        }
    }
}

static void on_end(G_GNUC_UNUSED GMarkupParseContext *context, const char *element, void *data,
                   GError **error)
{
    profile_file *file = data;
    double amount = 0;
    if (file->name && (is_word(element, "item") || is_word(element, "value")) &&
        wl_parse_amount(g_strstrip(file->text->str), file->name, &amount, error))
        g_array_append_val(g_hash_table_lookup(file->items, file->name), amount);
    if (!is_word(element, "value"))
        g_clear_pointer(&file->name, g_free);
}

static void on_text(G_GNUC_UNUSED GMarkupParseContext *context, const char *text, gsize length,
                    void *data, G_GNUC_UNUSED GError **error)
{
    g_string_append_len(((profile_file *)data)->text, text, (gssize)length);
}

static const GArray *of_cluster(const profile_file *file, const char *stem, guint cluster)
{
    g_autofree char *name = g_strdup_printf("cpu.%s.cluster%u", stem, cluster);
    return g_hash_table_lookup(file->items, name);
}

static double first_of(const GArray *values)
{
    return values && values->len ? g_array_index(values, double, 0) : 0;
}

static double watts_of(const profile_file *file, const char *name)
{
    return first_of(g_hash_table_lookup(file->items, name)) * file->volts / 1000;
}

static bool add_points(const profile_file *file, wl_cpu_group *group, const GArray *speeds,
                       const GArray *currents, GError **error)
{
    if (!speeds || !currents || !speeds->len || speeds->len != currents->len)
        return wl_fail(error, WL_ERROR_FORMAT,
                       "there are %u speeds and %u currents; cpu.core_speeds.clusterN and "
                       "cpu.core_power.clusterN need one value each for every frequency",
                       speeds ? speeds->len : 0, currents ? currents->len : 0);
    bool is_dummy = true;
    for (guint i = 0; i < speeds->len; i++) {
        double current_ma = g_array_index(currents, double, i);
        wl_power_point point = {(uint32_t)g_array_index(speeds, double, i),
                                current_ma * file->volts / 1000};
        if (!wl_cpu_group_add_point(group, point))
            return wl_fail(error, WL_ERROR_FORMAT, "the speed %u is given twice", point.khz);
        is_dummy &= current_ma <= DUMMY_MA;
    }
    return !is_dummy ||
           wl_fail(error, WL_ERROR_FORMAT,
                   "the currents are AOSP's dummy values (0.1 mA); use the power_profile.xml of "
                   "the device's maker");
}

static bool add_cluster(const profile_file *file, wl_cpu_group *group, guint cluster,
                        GError **error)
{
    const GArray *speeds = of_cluster(file, "core_speeds", cluster);
    const GArray *currents = of_cluster(file, "core_power", cluster);
    group->cluster_w = first_of(of_cluster(file, "cluster_power", cluster)) * file->volts / 1000;
    if (add_points(file, group, speeds ? speeds : of_cluster(file, "speeds", cluster),
                   currents ? currents : of_cluster(file, "active", cluster), error))
        return true;
    g_prefix_error(error, "for cluster %u, ", cluster);
    return false;
}

static bool add_groups(const profile_file *file, wl_power_model *model, GError **error)
{
    const GArray *speeds = g_hash_table_lookup(file->items, "cpu.speeds");
    const GArray *cores = g_hash_table_lookup(file->items, "cpu.clusters.cores");
    /* The oldest form has one table, in which cpu.active is the currents. */
    if (speeds && !cores)
        return add_points(file, wl_power_model_add_group(model), speeds,
                          g_hash_table_lookup(file->items, "cpu.active"), error);
    model->awake_w = speeds ? 0 : watts_of(file, "cpu.active");
    if (!cores || !cores->len)
        return wl_fail(
            error, WL_ERROR_FORMAT,
            "it has no cpu.clusters.cores; add that, and the speeds and currents of each "
            "cluster, or write a key file");
    uint32_t first = 0;
    for (guint i = 0; i < cores->len; i++) {
        double count = g_array_index(cores, double, i);
        if (count < 1 || count > UINT16_MAX || count != (uint32_t)count)
            return wl_fail(error, WL_ERROR_FORMAT, "cpu.clusters.cores must hold counts of CPUs");
        wl_cpu_group *group = wl_power_model_add_group(model);
        g_array_append_vals(group->cpus, &(wl_cpu_range){first, first + (uint32_t)count - 1}, 1);
        first += (uint32_t)count;
        if (!add_cluster(file, group, i, error))
            return false;
    }
    return true;
}

static bool read_items(profile_file *file, const char *text, GError **error)
{
    static const GMarkupParser parser = {on_start, on_end, on_text, NULL, NULL};
    g_autoptr(GMarkupParseContext) context =
        g_markup_parse_context_new(&parser, G_MARKUP_TREAT_CDATA_AS_TEXT, file, NULL);
    return g_markup_parse_context_parse(context, text, -1, error) &&
           g_markup_parse_context_end_parse(context, error);
}

wl_power_model *wl_parse_android_model(const char *name, const char *text, GError **error)
{
    g_auto(profile_file) file = {.items = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                                (GDestroyNotify)g_array_unref),
                                 .text = g_string_new(NULL)};
    if (!read_items(&file, text, error))
        return NULL;
    const GArray *voltage = g_hash_table_lookup(file.items, VOLTAGE_ITEM);
    file.volts = voltage ? first_of(voltage) : USUAL_VOLTS;
    if (file.volts < 1 || file.volts > 100) {
        wl_fail(error, WL_ERROR_FORMAT, VOLTAGE_ITEM " is %g; give it in volts", file.volts);
        return NULL;
    }
    g_autoptr(wl_power_model) model = wl_power_model_new(name);
    if (!add_groups(&file, model, error))
        return NULL;
    /* Older files call the first two cpu.idle and cpu.awake. */
    model->base_w =
        watts_of(&file, "cpu.suspend") + watts_of(&file, "cpu.idle") + watts_of(&file, "cpu.awake");
    model->caveat = g_strdup_printf(
        "Only its items for the CPUs are used, and its currents are taken at %g V%s.", file.volts,
        voltage ? "" : ", which is assumed; to change that, add an item named " VOLTAGE_ITEM);
    return g_steal_pointer(&model);
}
