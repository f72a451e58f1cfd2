foreach name : ['debug_files', 'dwarf', 'kallsyms', 'symbols']
  program = executable(
    'test_' + name,
    'support.c',
    'test_@0@.c'.format(name),
    dependencies: [symbols, cmocka],
  )
  test('symbols_' + name, program, suite: 'unit', timeout: 120)
endforeach
