find_package(TBB REQUIRED)
find_package(hwy REQUIRED)
target_link_libraries(metamarch PRIVATE TBB::tbb hwy::hwy)

target_sources(metamarch PRIVATE
  mesher.cpp
  base/host_memory.cpp
  base/mapped_file.cpp
  base/parallel.cpp
  base/progress.cpp
  base/text.cpp
  plan/curve.cpp
  plan/engine.cpp
  plan/extent.cpp
  plan/fit_solids.cpp
  plan/grid_fit.cpp
  plan/level.cpp
  plan/mesh_arrays.cpp
  plan/placement.cpp
  plan/planner.cpp
  plan/pose.cpp
  plan/sample_field.cpp
  plan/scene_elements.cpp
  plan/validate.cpp
  plan/validate_scene.cpp
  plan/volume_view.cpp
  plan/write_tape.cpp
  sheet/part_names.cpp
  sheet/sheet.cpp
  cloud/cloud.cpp
  cloud/fields.cpp
  cloud/workspace.cpp
  cpu/bins.cpp
  cpu/classify_field.cpp
  cpu/classify_solids.cpp
  cpu/classify_volume.cpp
  cpu/cloud_stages.cpp
  cpu/cpu_engine.cpp
  cpu/cpu_processor.cpp
  cpu/field_vertices.cpp
  cpu/radix_sort.cpp
  cpu/sheet_stages.cpp
  cpu/solid_tree.cpp
  cpu/triangles.cpp
  cpu/volume_vertices.cpp)
if(NOT METAMARCH_HAS_CUDA)
  target_sources(metamarch PRIVATE plan/without_cuda.cpp)
endif()

# Only explicit mulAdd calls may fuse: two bricks must round the samples they share alike.
target_compile_options(metamarch PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)
# Nothing reads errno or the floating-point flags, and without them loops can be vectorised.
set_source_files_properties(cpu/cloud_stages.cpp TARGET_DIRECTORY metamarch
  PROPERTIES COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math")
# Vectors are kept in structs, which those of unknown length cannot be; Arm uses NEON. SSSE3 has no
# population count, and the later AVX-512 extensions add nothing that these kernels use.
set(unused_targets HWY_SVE HWY_SVE2 HWY_SVE_256 HWY_SVE2_128 HWY_RVV HWY_SSSE3 HWY_AVX3_DL)
list(JOIN unused_targets "|" unused_targets)
target_compile_definitions(metamarch PRIVATE "HWY_DISABLED_TARGETS=(${unused_targets})")

add_subdirectory(choose)
add_subdirectory(export)
add_subdirectory(io)
add_subdirectory(mesh)
add_subdirectory(tiles)
