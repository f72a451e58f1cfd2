#include "analysis/views.h"
bool wl_view_platform(const wl_profile *p, const wl_query *q, wl_report *r, GError **e)
{
    (void)p;
    (void)q;
    (void)r;
    (void)e;
    return true;
}
