/* model_file.h: reads the file that --power-model names. */
#pragma once

#include "analysis/energy/model.h"

wl_power_model *wl_read_power_model(const char *path, GError **error);
