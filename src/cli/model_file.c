/* model_file.c: reads the file that --power-model names. */
#include "cli/model_file.h"

#include <string.h>

#include "base/error.h"
#include "base/text_file.h"

wl_power_model *wl_read_power_model(const char *path, GError **error)
{
    g_autofree char *text = wl_read_text_file(path, "power model", error);
    if (!text)
        return NULL;
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(GError) problem = NULL;
    bool is_xml = text[strspn(text, " \t\n")] == '<';
    wl_power_model *model = is_xml ? wl_parse_android_model(name, text, &problem)
                                   : wl_parse_key_model(name, text, &problem);
    if (!model)
        wl_fail(error, WL_ERROR_FORMAT, "cannot use the power model %s: %s%s", path,
                problem->message,
                problem->domain == G_KEY_FILE_ERROR
                    ? "; a model is Android's power_profile.xml, or has a section [cpus] with "
                      "lines such as 'busy-w = 2.5'"
                    : "");
    return model;
}
