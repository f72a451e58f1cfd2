/* stand_in.c: a profile whose CPU events are those of a metric. */
#include "analysis/metrics/stand_in.h"

#define OWN_ARRAYS(profile)                                                                        \
    {                                                                                              \
        &(profile).processes, &(profile).threads, &(profile).frames, &(profile).stacks,            \
            &(profile).locations                                                                   \
    }

wl_stand_in *wl_stand_in_new(const wl_profile *real)
{
    wl_stand_in *stand_in = g_new(wl_stand_in, 1);
    *stand_in = (wl_stand_in){*real, real, g_string_chunk_new(1024),
                              g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    GArray **arrays[] = OWN_ARRAYS(stand_in->profile);
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        *arrays[i] = g_array_copy(*arrays[i]);
    stand_in->profile.texts = g_ptr_array_copy(real->texts, NULL, NULL);
    stand_in->profile.events[WL_EVENTS_CPU] = g_array_new(FALSE, FALSE, sizeof(wl_event));
    return stand_in;
}

void wl_stand_in_free(wl_stand_in *stand_in)
{
    GArray **arrays[] = OWN_ARRAYS(stand_in->profile);
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(*arrays[i]);
    g_ptr_array_unref(stand_in->profile.texts);
    g_array_unref(stand_in->profile.events[WL_EVENTS_CPU]);
    g_array_unref(stand_in->real_frames);
    g_string_chunk_free(stand_in->names);
    g_free(stand_in);
}

void wl_stand_in_add(wl_stand_in *stand_in, wl_event event, uint64_t weight)
{
    event.weight = weight;
    event.duration_ns = 0;
    if (weight)
        g_array_append_val(stand_in->profile.events[WL_EVENTS_CPU], event);
}

/* Returns its number. */
static uint32_t append(GArray *array, const void *element)
{
    return g_array_append_vals(array, element, 1)->len - 1;
}

static uint32_t add_text(wl_stand_in *stand_in, const char *text)
{
    g_ptr_array_add(stand_in->profile.texts, g_string_chunk_insert(stand_in->names, text));
    return stand_in->profile.texts->len - 1;
}

/* Makes the last locations a frame, and that the innermost of a new stack. */
static uint32_t add_leaf(wl_stand_in *stand_in, wl_stack_node node, uint32_t location_count)
{
    wl_profile *profile = &stand_in->profile;
    wl_frame frame = *wl_frame_at(profile, node.frame);
    frame.first_location = profile->locations->len - location_count;
    frame.location_count = location_count;
    append(stand_in->real_frames, &node.frame);
    node.frame = append(profile->frames, &frame);
    for (guint i = frame.first_location; i < profile->locations->len; i++)
        g_array_index(profile->locations, wl_location, i).frame = node.frame;
    return append(profile->stacks, &node);
}

uint32_t wl_stand_in_named_stack(wl_stand_in *stand_in, const char *name)
{
    wl_location location = *wl_location_at(stand_in->real, 0);
    location.function = add_text(stand_in, name);
    append(stand_in->profile.locations, &location);
    return add_leaf(stand_in, (wl_stack_node){0}, 1);
}

uint32_t wl_stand_in_named_thread(wl_stand_in *stand_in, const char *name)
{
    uint32_t text = add_text(stand_in, name);
    uint32_t process =
        append(stand_in->profile.processes, &(wl_profile_process){WL_NO_VALUE, text, true});
    return append(stand_in->profile.threads, &(wl_profile_thread){process, WL_NO_VALUE, text});
}

uint32_t wl_stand_in_cut_stack(wl_stand_in *stand_in, uint32_t stack, uint32_t location)
{
    const wl_profile *real = stand_in->real;
    const wl_location *leaf = wl_location_at(real, location);
    while (wl_stack_at(real, stack)->frame != leaf->frame)
        stack = wl_stack_at(real, stack)->parent;
    const wl_frame *frame = wl_frame_at(real, leaf->frame);
    if (location == frame->first_location)
        return stack;
    /* The cut falls inside a chain of inlined functions. */
    uint32_t count = frame->first_location + frame->location_count - location;
    g_array_append_vals(stand_in->profile.locations, leaf, count);
    return add_leaf(stand_in, *wl_stack_at(real, stack), count);
}
