# A JVM makes its stacks executable for a library that does not say noexecstack. With -z now, a
# missing symbol fails the load rather than the JVM. The rest keeps the file small.
jvm_agent = shared_module(
  'consent',
  'consent.c',
  c_args: ['-fno-stack-protector'],
  link_args: ['-nostdlib', '-s', '-Wl,-z,noexecstack,-z,now,-z,norelro,-z,noseparate-code'],
  override_options: ['b_sanitize=none', 'b_coverage=false'],
)

# Its bytes, as the items of a C array.
jvm_agent_bytes = declare_dependency(
  sources: custom_target(
    input: jvm_agent,
    output: 'consent_bytes.h',
    command: ['sh', '-c', 'od -An -v -tu1 "$0" | sed "s/[0-9][0-9]*/&,/g"', '@INPUT@'],
    capture: true,
  ),
  include_directories: '.',
)
