#pragma once
#include <glib.h>
typedef struct wl_power_model wl_power_model;
void wl_power_model_free(wl_power_model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_power_model, wl_power_model_free)
