set(kernels bins.cu classify_crowd.cu classify_field.cu classify_solids.cu classify_volume.cu
  cloud_stages.cu cull_crowd.cu cull_field.cu generate_field.cu generate_solids.cu
  generate_volume.cu gpu_processor.cu gradient.cu pack_bytes.cu pack_volume.cu particles.cu queue.cu
  scan.cu sheet_stages.cu solid_tree.cu)
target_sources(metamarch PRIVATE ${kernels}
  cuda_engine.cpp device_memory.cpp field_pipeline.cpp runtime.cpp staging.cpp status.cpp
  volume_pipeline.cpp)
target_link_libraries(metamarch PRIVATE CUDA::cudart_static)
# Division and square roots within 2 ulp are ample for placing vertices, and need no slow path.
target_compile_options(metamarch PRIVATE
  $<$<COMPILE_LANGUAGE:CUDA>:--prec-div=false --prec-sqrt=false>)
# Solids are measured in cells, so nothing is subnormal, and divisions need no scaling.
set_source_files_properties(classify_solids.cu generate_solids.cu solid_tree.cu
  TARGET_DIRECTORY metamarch PROPERTIES COMPILE_OPTIONS --ftz=true)
# Only explicit mulAdd calls may fuse: two bricks must round the samples they share alike.
set_property(SOURCE classify_solids.cu TARGET_DIRECTORY metamarch
  APPEND PROPERTY COMPILE_OPTIONS --fmad=false)
