platform = declare_dependency(
  link_with: static_library(
    'platform',
    'elf_file.c',
    dependencies: [base, libelf, libdw],
  ),
  dependencies: [base, libelf, libdw],
)
