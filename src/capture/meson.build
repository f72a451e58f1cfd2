capture = declare_dependency(
  link_with: static_library(
    'capture',
    'codec.c',
    'reader.c',
    'writer.c',
    dependencies: [base, zstd],
  ),
  dependencies: [base, zstd],
)
