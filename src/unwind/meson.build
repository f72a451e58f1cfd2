unwind = declare_dependency(
  link_with: static_library(
    'unwind',
    'arch_@0@.c'.format(host_machine.cpu_family()),
    'cfi.c',
    'expression.c',
    'rule.c',
    'unwinder.c',
    dependencies: platform,
  ),
  dependencies: platform,
)
