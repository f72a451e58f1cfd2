jit_files = files(
  'class_path.c',
  'gc_track.c',
  'java.c',
  'java_access.c',
  'java_command.c',
  'java_frames.c',
  'java_threads.c',
  'jit.c',
  'source_runtimes.c',
)
