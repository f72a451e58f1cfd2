foreach name : ['codec', 'mutation']
  program = executable(
    'test_' + name,
    'example.c',
    'test_@0@.c'.format(name),
    dependencies: [render, analysis, disassembler, cmocka],
  )
  test('capture_' + name, program, suite: 'unit', timeout: 300)
endforeach
