/* own_code.h: tells the user's own code from the libraries that it calls the kernel through. */
#pragma once

#include "profile/profile.h"

/* Of a stack's locations (uint32_t, innermost first), the innermost that the user can change. */
uint32_t wl_own_location(const wl_profile *profile, const GArray *locations);
