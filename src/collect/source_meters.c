#include "collect/source.h"
static bool never(G_GNUC_UNUSED const wl_settings *settings)
{
    return false;
}
const wl_source wl_source_meters = {.name = "meters", .is_wanted = never};
#include "collect/capabilities.h"
void wl_probe_meters(const wl_machine *m, wl_finding *f)
{
    (void)m;
    (void)f;
}
