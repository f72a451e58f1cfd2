base = declare_dependency(
  link_with: static_library(
    'base',
    'error.c',
    'index.c',
    'shell.c',
    'short_name.c',
    'suggest.c',
    'text_file.c',
    include_directories: src_include,
    dependencies: glib,
  ),
  include_directories: src_include,
  dependencies: glib,
)
