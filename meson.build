project(
  'wattline',
  'c',
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>=1.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'werror=true', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DWL_VERSION="@0@"'.format(meson.project_version()),
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-Wshadow',
  '-Wmissing-prototypes',
  '-Wstrict-prototypes',
  language: 'c',
)

glib = dependency('glib-2.0', version: '>=2.74', include_type: 'system')
libelf = dependency('libelf')
libdw = dependency('libdw')
zstd = dependency('libzstd')
traceevent = dependency('libtraceevent', include_type: 'system')
jansson = dependency('jansson')

subdir('src')
subdir('bin')
subdir('tests/unit')
