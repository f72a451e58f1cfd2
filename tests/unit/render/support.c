/* support.c: what the render tests share. */
#include "support.h"

char *render(const wl_report *report, const char *format, wl_render_options options,
             char **aside_text)
{
    char *text = NULL;
    g_autofree char *unwanted = NULL;
    size_t size = 0;
    size_t aside_size = 0;
    FILE *out = open_memstream(&text, &size);
    FILE *aside = open_memstream(aside_text ? aside_text : &unwanted, &aside_size);
    wl_find_format(format, NULL)->write(report, &options, out, aside);
    fclose(out);
    fclose(aside);
    return text;
}

char *random_text(GRand *random, const char *const *pieces, int most)
{
    GString *text = g_string_new(NULL);
    int count = (int)g_strv_length((char **)pieces);
    for (int left = g_rand_int_range(random, 0, most + 1); left > 0; left--)
        g_string_append(text, pieces[g_rand_int_range(random, 0, count)]);
    return g_string_free(text, FALSE);
}
