foreach name : ['reports', 'timeline']
  program = executable(
    'test_explorer_' + name,
    'test_@0@.c'.format(name),
    'random_profile.c',
    dependencies: [analysis, disassembler, cmocka],
  )
  test('explorer_' + name, program, suite: 'unit', timeout: 180)
endforeach
