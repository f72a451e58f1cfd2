# The script rewrites its output only when the page has changed.
page = custom_target(
  output: 'page.c',
  command: [find_program('node'), files('../../web/embed.mjs'), '@OUTPUT@'],
  build_always_stale: true,
)

exporters = declare_dependency(
  link_with: static_library(
    'export',
    'answers.c',
    'html.c',
    'timeline_json.c',
    page,
    dependencies: [render, store],
  ),
  dependencies: [render, store],
)
