foreach name : ['disassembler']
  program = executable('test_' + name, 'test_@0@.c'.format(name), dependencies: [analysis, disassembler, cmocka])
  test('analysis_' + name, program, suite: 'unit')
endforeach
