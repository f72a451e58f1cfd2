resolve = declare_dependency(
  link_with: static_library(
    'resolve',
    'catalog.c',
    'code.c',
    'excerpts.c',
    'image.c',
    'methods.c',
    'resolver.c',
    'source_file.c',
    dependencies: [capture, symbols],
  ),
  dependencies: [capture, symbols],
)
