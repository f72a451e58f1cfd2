/* random_profile.h: seeded profiles and queries, with all the disorder that a file may hold. */
#pragma once

#include "profile/query.h"

/* Its events overlap, come out of order, and last from no time to the whole run. */
wl_profile *random_profile(GRand *dice, int threads, int events);

/* Any range of time, often with an end exactly on an event's, and up to two filters. */
wl_query *random_query(GRand *dice, const wl_profile *profile);

#define PICK(dice, array) (array)[g_rand_int_range(dice, 0, G_N_ELEMENTS(array))]
