foreach name : ['pruner', 'selection']
  program = executable('test_' + name, 'test_@0@.c'.format(name), dependencies: [profile, cmocka])
  test('profile_' + name, program, suite: 'unit')
endforeach
