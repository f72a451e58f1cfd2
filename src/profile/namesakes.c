/* namesakes.c: tells apart static functions that have one name in one module. */
#include "profile/profile.h"

typedef struct {
    uint32_t file_name; /* of the first of them */
    bool is_shared;
} claim;

/* C++ and Rust names say where they belong. */
static bool may_have_namesakes(const wl_profile *profile, const wl_location *location)
{
    return location->has_real_name && location->declared_file != WL_NO_VALUE &&
           !strpbrk(wl_profile_text(profile, location->function), ":(");
}

/* Without its folder, since one header is often reached by several paths. */
static uint32_t file_name_of(wl_profile *profile, const wl_location *location)
{
    const char *path = wl_profile_text(profile, location->declared_file);
    const char *slash = strrchr(path, '/');
    return wl_profile_intern(profile, slash ? slash + 1 : path);
}

static claim *claim_for(wl_profile *profile, wl_index *index, GArray *claims,
                        const wl_location *location)
{
    uint32_t at = wl_index_add(index, location->function, wl_module_of(profile, location)->name);
    if (at == claims->len)
        g_array_append_vals(claims, &(claim){file_name_of(profile, location), false}, 1);
    return &g_array_index(claims, claim, at);
}

void wl_profile_tell_namesakes_apart(wl_profile *profile)
{
    g_autoptr(wl_index) index = wl_index_new();
    g_autoptr(GArray) claims = g_array_new(FALSE, FALSE, sizeof(claim));
    for (guint i = 0; i < profile->locations->len; i++) {
        const wl_location *location = wl_location_at(profile, i);
        claim *first = may_have_namesakes(profile, location)
                           ? claim_for(profile, index, claims, location)
                           : NULL;
        if (first && first->file_name != file_name_of(profile, location))
            first->is_shared = true;
    }
    for (guint i = 0; i < profile->locations->len; i++) {
        wl_location *location = &g_array_index(profile->locations, wl_location, i);
        if (!may_have_namesakes(profile, location) ||
            !claim_for(profile, index, claims, location)->is_shared)
            continue;
        g_autofree char *name =
            g_strdup_printf("%s(%s)", wl_profile_text(profile, location->function),
                            wl_profile_text(profile, file_name_of(profile, location)));
        location->function = wl_profile_intern(profile, name);
    }
}
