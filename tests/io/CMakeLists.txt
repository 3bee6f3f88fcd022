find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)

metamarch_add_test(io_test
  export_test.cpp formats_test.cpp input_test.cpp
  files.cpp host_memory_test.cpp hostile_test.cpp mesh_tools_test.cpp particles_test.cpp scene_test.cpp
  scene_v2_test.cpp table_test.cpp
  parts_test.cpp simplify_test.cpp soundness_test.cpp volume_test.cpp write_test.cpp)
target_link_libraries(io_test PRIVATE test_support nlohmann_json::nlohmann_json TBB::tbb)
# Optimising the tests themselves only makes them slower to build.
target_compile_options(io_test PRIVATE -O0)
