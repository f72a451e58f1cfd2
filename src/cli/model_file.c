#include "cli/model_file.h"
wl_power_model *wl_read_power_model(const char *p, GError **e)
{
    (void)p;
    (void)e;
    return NULL;
}
void wl_power_model_free(wl_power_model *m)
{
    (void)m;
}
