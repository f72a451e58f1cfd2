foreach name : ['data', 'short_name', 'text']
  program = executable(
    'test_' + name,
    'support.c',
    'test_@0@.c'.format(name),
    dependencies: [render, cmocka],
  )
  test('render_' + name, program, suite: 'unit')
endforeach
