find_package(hwy REQUIRED)
find_package(TBB REQUIRED)
find_package(nlohmann_json REQUIRED)

metamarch_add_test(mesher_test
  backends.cpp
  mesh_checks.cpp
  reference_field.cpp
  reference_solids.cpp
  case_table_test.cpp
  channels_test.cpp
  color_borders_test.cpp
  dual_test.cpp
  field_test.cpp
  fixtures_test.cpp
  fluid_test.cpp
  gradient_test.cpp
  grid_test.cpp
  keys_test.cpp
  labels_test.cpp
  layout_test.cpp
  limits_test.cpp
  molecule_test.cpp
  output_test.cpp
  particles_test.cpp
  signs_and_gaps_test.cpp
  smoothing_test.cpp
  solids_test.cpp
  tiles_test.cpp
  volume_test.cpp)
target_link_libraries(mesher_test PRIVATE test_support hwy::hwy TBB::tbb nlohmann_json::nlohmann_json)
if(METAMARCH_HAS_CUDA)
  target_sources(mesher_test PRIVATE device_memory_test.cpp)
  target_link_libraries(mesher_test PRIVATE CUDA::cudart_static)
endif()
