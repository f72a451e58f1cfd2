# This folder exists so that the programs land in BUILD/bin.

if not get_option('collector_only')
  # Capstone is loaded on first use, so only its header is needed.
  capstone = dependency('capstone').partial_dependency(compile_args: true, includes: true)
  disassembler = declare_dependency(
    link_with: static_library(
      'disassembler',
      '../src/analysis/disassembler.c',
      dependencies: [base, capstone, cc.find_library('Zydis')],
    ),
  )
  executable(
    'wattline',
    host_cli_sources,
    dependencies: [cli, importers, server, disassembler],
    install: true,
  )
endif

# The sanitizers cannot be linked statically, and many distributions ship no static libraries.
static_link_args = ['-static', '-pthread', '-lpcre2-8', '-lz', '-lbz2', '-lm']
probe_args = static_link_args
foreach folder : library_folders
  probe_args += '-L' + folder
endforeach
foreach variable, row : libraries
  probe_args += '-l' + row[1]
endforeach
if get_option('collector_only') or (
  get_option('b_sanitize') == 'none'
  and cc.links('int main(void) { return 0; }', args: probe_args, name: 'static libraries')
)
  executable(
    'wattline-collect',
    collector_cli_sources,
    no_debug_info,
    'left_out.c',
    dependencies: cli,
    link_args: static_link_args + ['-Wl,--gc-sections', '-Wl,--wrap=dlopen'],
    install: true,
  )
endif
