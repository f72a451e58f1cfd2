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

# Meson would name each shared library by its path. With -lNAME, one set of objects links into both
# the dynamic wattline and the static wattline-collect.
libraries = {
  'glib': ['glib-2.0', 'glib-2.0', '>=2.74'],
  'libelf': ['libelf', 'elf', []],
  'libdw': ['libdw', 'dw', []],
  'zstd': ['libzstd', 'zstd', []],
  'lzma': ['liblzma', 'lzma', []],
  'deflate': ['libdeflate', 'deflate', []],
  'traceevent': ['libtraceevent', 'traceevent', []],
  'jansson': ['jansson', 'jansson', []],
  'expat': ['expat', 'expat', []],
}
library_folders = []
foreach variable, row : libraries
  package = dependency(row[0], version: row[2], include_type: 'system')
  folder = package.get_variable(pkgconfig: 'libdir')
  library_folders += folder
  set_variable(
    variable,
    declare_dependency(
      dependencies: package.partial_dependency(compile_args: true),
      link_args: ['-L' + folder, '-l' + row[1]],
    ),
  )
endforeach

subdir('agents/jvm')
subdir('src')
subdir('bin')
if not get_option('collector_only')
  subdir('tests/unit')
endif
