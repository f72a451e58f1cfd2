store = declare_dependency(
  link_with: static_library('store', 'folder.c', 'result.c', dependencies: [analysis, resolve]),
  dependencies: [analysis, resolve],
)
