#include "collect/source.h"
static bool never(G_GNUC_UNUSED const wl_settings *settings)
{
    return false;
}
const wl_source wl_source_cpu_counters = {.name = "cpu_counters", .is_wanted = never};
