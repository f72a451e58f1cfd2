/* cpu_power.c: what cpuidle and cpufreq say about a CPU. */
#include "platform/sensors/cpu_power.h"

#include "platform/sysfs.h"

static void clear_idle_state(void *state)
{
    g_free(((wl_idle_state *)state)->name);
}

GArray *wl_idle_states(const char *root, uint32_t cpu)
{
    GArray *states = g_array_new(false, false, sizeof(wl_idle_state));
    g_array_set_clear_func(states, clear_idle_state);
    for (unsigned i = 0;; i++) {
        g_autofree char *folder =
            g_strdup_printf("%s" WL_CPU_FOLDER "/cpuidle/state%u", root, cpu, i);
        if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
            return states;
        g_autofree char *name = wl_sysfs_text(folder, "/name");
        int64_t residency_us = 0;
        wl_sysfs_int(&residency_us, folder, "/residency");
        wl_idle_state state = {
            .name = name && *name ? g_steal_pointer(&name) : g_strdup_printf("state%u", i),
            .target_residency_ns = (uint64_t)CLAMP(residency_us, 0, UINT32_MAX) * 1000,
        };
        g_array_append_val(states, state);
    }
}

uint32_t wl_cpu_frequency_khz(const char *root, uint32_t cpu)
{
    int64_t khz = 0;
    wl_sysfs_int(&khz, root, WL_CPU_FOLDER "/cpufreq/scaling_cur_freq", cpu);
    return khz > 0 && khz < UINT32_MAX ? (uint32_t)khz : 0;
}

bool wl_cpufreq_emits_events(const char *root, uint32_t cpu)
{
    g_autofree char *driver = wl_sysfs_text(root, WL_CPU_FOLDER "/cpufreq/scaling_driver", cpu);
    if (!driver)
        return wl_cpu_frequency_khz(root, cpu) != 0;
    /* Early kernels spell it amd_pstate_epp. */
    if (g_str_equal(g_strdelimit(driver, "_", '-'), "amd-pstate-epp"))
        return false;
    if (!g_str_equal(driver, "intel-pstate"))
        return true;
    /* intel_pstate adds these files only under HWP. Its "performance" policy pins the request, so
     * even without HWP no event ever comes. */
    g_autofree char *boost =
        wl_sysfs_text(root, "/sys/devices/system/cpu/intel_pstate/hwp_dynamic_boost");
    g_autofree char *preferences =
        wl_sysfs_text(root, WL_CPU_FOLDER "/cpufreq/energy_performance_available_preferences", cpu);
    g_autofree char *policy = wl_sysfs_text(root, WL_CPU_FOLDER "/cpufreq/scaling_governor", cpu);
    return !boost && !preferences && g_strcmp0(policy, "performance") != 0;
}
