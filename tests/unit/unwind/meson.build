foreach name : ['expression']
  program = executable('test_' + name, 'test_@0@.c'.format(name), dependencies: [unwind, cmocka])
  test('unwind_' + name, program, suite: 'unit')
endforeach
