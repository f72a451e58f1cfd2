foreach name : ['address_space', 'jit_parsers', 'stack_tree']
  program = executable('test_' + name, 'test_@0@.c'.format(name), dependencies: [collect, cmocka])
  test('collect_' + name, program, suite: 'unit')
endforeach
