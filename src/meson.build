# Each folder is a library that names the folders it may use; see docs/architecture.md.
src_include = include_directories('.')

subdir('base')
subdir('capture')
subdir('platform')
subdir('unwind')
subdir('hotspot')
subdir('symbols')
subdir('resolve')
subdir('trace')
subdir('collect')
if not get_option('collector_only')
  subdir('import')
endif
subdir('profile')
subdir('analysis')
subdir('render')
subdir('store')
if not get_option('collector_only')
  subdir('export')
  subdir('server')
endif
subdir('cli')
