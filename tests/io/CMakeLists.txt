metamarch_add_test(io_test
  files.cpp host_memory_test.cpp hostile_test.cpp mesh_tools_test.cpp particles_test.cpp scene_test.cpp table_test.cpp
  volume_test.cpp write_test.cpp)
# Optimising the tests themselves only makes them slower to build.
target_compile_options(io_test PRIVATE -O0)
