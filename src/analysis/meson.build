analysis = declare_dependency(
  link_with: static_library('analysis', 'table.c', dependencies: base),
  dependencies: base,
)
