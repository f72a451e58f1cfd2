#include "analysis/views.h"
bool wl_view_energy(const wl_profile *p, const wl_query *q, wl_report *r, GError **e)
{
    (void)p;
    (void)q;
    (void)r;
    (void)e;
    return true;
}
#include "analysis/energy/total.h"
wl_energy_total wl_total_energy(const wl_profile *p, const wl_query *q)
{
    (void)p;
    (void)q;
    return (wl_energy_total){.energy_uj = WL_UNKNOWN};
}
