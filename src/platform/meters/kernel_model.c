/* kernel_model.c: the kernel's energy model, as the text of a power model. */
#include <inttypes.h>

#include "platform/meters/meters.h"
#include "platform/sysfs.h"

#define MODELS "/sys/kernel/debug/energy_model"

enum {
    FLAG_REAL_UNITS = 1,
    FLAG_ARTIFICIAL = 4,
    /* The unit changed from mW to uW, and the flag kept its bit. At its top speed a CPU draws more
     * than 20 mW and less than 20 W. */
    LEAST_TOP_UW = 20000,
};

static bool has_real_units(const char *root, const char *domain)
{
    g_autofree char *flags = wl_sysfs_text(root, MODELS "/%s/flags", domain);
    if (flags)
        return (g_ascii_strtoull(flags, NULL, 0) & (FLAG_REAL_UNITS | FLAG_ARTIFICIAL)) ==
               FLAG_REAL_UNITS;
    g_autofree char *units = wl_sysfs_text(root, MODELS "/%s/units", domain);
    return g_strcmp0(units, "milliWatts") == 0;
}

static bool append_domain(GString *text, const char *root, const char *domain, const char *cpus)
{
    g_autoptr(GPtrArray) states = wl_sysfs_list(root, MODELS "/%s", domain);
    g_string_append_printf(text, "[cpus %s]\n", cpus);
    int exponent = 0;
    for (guint i = states->len; i-- > 0;) { /* fastest first */
        const char *state = states->pdata[i];
        int64_t khz = 0;
        int64_t power = 0;
        if (!g_str_has_prefix(state, "ps:"))
            continue;
        if (!wl_sysfs_int(&khz, root, MODELS "/%s/%s/frequency", domain, state) ||
            !wl_sysfs_int(&power, root, MODELS "/%s/%s/power", domain, state))
            return false;
        if (!exponent)
            exponent = power >= LEAST_TOP_UW ? -6 : -3;
        g_string_append_printf(text, "busy-w.%" PRId64 "khz = %" PRId64 "e%d\n", khz, power,
                               exponent);
    }
    return exponent != 0;
}

char *wl_kernel_energy_model(const char *root)
{
    g_autoptr(GPtrArray) domains = wl_sysfs_list(root, MODELS);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < domains->len; i++) {
        const char *domain = domains->pdata[i];
        g_autofree char *cpus = wl_sysfs_text(root, MODELS "/%s/cpus", domain);
        if (cpus && !(has_real_units(root, domain) && append_domain(text, root, domain, cpus)))
            return NULL;
    }
    return text->len ? g_strdup(text->str) : NULL;
}
