set(lessons hello.cu vector_add.cu pinned_memory.cu grid_2d.cu dot_product.cu block_size.cu
  complex_computation.cu marching_cubes.cu)
add_library(metamarch_lesson_code STATIC ${lessons})
metamarch_configure_target(metamarch_lesson_code)
if(METAMARCH_HAS_CUDA)
  # A stream of their own keeps the lessons from queueing behind the window's mesher.
  target_compile_options(metamarch_lesson_code PRIVATE --default-stream=per-thread)
  if(CUDAToolkit_VERSION_MAJOR LESS 13)
    # Early versions of CUB trip -Wshadow unless they are included as system headers.
    target_include_directories(metamarch_lesson_code SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  endif()
else()
  set_source_files_properties(${lessons} PROPERTIES LANGUAGE CXX)
  target_compile_definitions(metamarch_lesson_code PRIVATE __host__= __device__=)
endif()
