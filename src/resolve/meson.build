# Linked statically, since each shared library slows every start. libelf loads zlib anyway.
minizip = declare_dependency(
  dependencies: cc.find_library('minizip', static: true, has_headers: 'minizip/unzip.h'),
  link_args: '-lz',
)

resolve = declare_dependency(
  link_with: static_library(
    'resolve',
    'archive.c',
    'catalog.c',
    'code.c',
    'excerpts.c',
    'image.c',
    'java_classes.c',
    'java_layout.c',
    'java_places.c',
    'java_source.c',
    'java_syntax.c',
    'methods.c',
    'resolver.c',
    'source_file.c',
    dependencies: [capture, symbols, minizip],
  ),
  dependencies: [capture, symbols, minizip],
)
