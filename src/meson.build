# Each folder is a library that names the folders it may use; see docs/architecture.md.
src_include = include_directories('.')

subdir('base')
subdir('capture')
subdir('platform')
subdir('unwind')
subdir('symbols')
subdir('resolve')
subdir('collect')
subdir('profile')
subdir('analysis')
subdir('render')
subdir('cli')
