render_dependencies = [analysis, jansson, cc.find_library('m')]
render = declare_dependency(
  link_with: static_library(
    'render',
    'cell.c',
    'csv.c',
    'format.c',
    'grid.c',
    'json.c',
    'layouts.c',
    'listing.c',
    'notes.c',
    'pen.c',
    'printable.c',
    'rows.c',
    'terminal.c',
    'text.c',
    'tree.c',
    'width.c',
    dependencies: render_dependencies,
  ),
  dependencies: render_dependencies,
)
