/* fields.h: where the objects of a Java class keep a field. */
#pragma once

#include "hotspot/jvm.h"

/* The offset of a field that the class itself declares, or 0. */
uint32_t wl_java_field_offset(const wl_jvm *jvm, uint64_t klass, const char *name);
