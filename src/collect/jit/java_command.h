/* java_command.h: where the `java` launcher's command line says that code comes from. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Lists are separated by colons, and paths are as they were typed. */
typedef struct {
    char *class_path;
    char *module_path; /* these two may be NULL */
    char *source_file; /* of `java App.java` */
} wl_java_command;

/* All is NULL if the process is gone, or if its program is another than `java`. */
wl_java_command wl_java_command_read(uint32_t pid);
void wl_java_command_clear(wl_java_command *command);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wl_java_command, wl_java_command_clear)
