capture = declare_dependency(
  link_with: static_library(
    'capture',
    'codec.c',
    'note.c',
    'reader.c',
    'registry.c',
    'writer.c',
    dependencies: [base, zstd],
  ),
  dependencies: [base, zstd],
)
