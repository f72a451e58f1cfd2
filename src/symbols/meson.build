libiberty = cc.find_library('iberty', has_headers: 'libiberty/demangle.h')
symbols_libraries = [platform, lzma, deflate, libiberty, dependency('dl')]

# A program that links this file takes nothing from dwarf/.
no_debug_info = files('no_debug_info.c')

symbols = declare_dependency(
  link_with: static_library(
    'symbols',
    'binary.c',
    'context.c',
    'debug_file.c',
    'debuginfod.c',
    'demangle.c',
    'dwarf/debug_info.c',
    'dwarf/open.c',
    'dwarf/signature.c',
    'dwarf/source.c',
    'dwarf/unit.c',
    'frame_bounds.c',
    'kallsyms.c',
    'mini_debug_info.c',
    'plt.c',
    'plt_stub.c',
    'ranges.c',
    'symbol_table.c',
    dependencies: symbols_libraries,
  ),
  dependencies: symbols_libraries,
)
