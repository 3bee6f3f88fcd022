set(lessons lessons.cu hello.cu vector_add.cu pinned_memory.cu grid_2d.cu dot_product.cu
  block_size.cu complex_computation.cu marching_cubes.cu)

# For the emulator, in every build.
set(copies "")
foreach(file ${lessons} device.cuh hello_kernels.cuh round_trip.cuh)
  set(copy ${CMAKE_CURRENT_BINARY_DIR}/emulated/${file})
  add_custom_command(OUTPUT ${copy}
    COMMAND ${CMAKE_COMMAND} -DINPUT=${CMAKE_CURRENT_SOURCE_DIR}/${file} -DOUTPUT=${copy}
      -P ${CMAKE_CURRENT_SOURCE_DIR}/Emulate.cmake
    DEPENDS ${file} Emulate.cmake VERBATIM)
  list(APPEND copies ${copy})
endforeach()
add_library(metamarch_lesson_code STATIC ${copies})
metamarch_configure_target(metamarch_lesson_code)
list(FILTER copies INCLUDE REGEX "\\.cu$")
set_source_files_properties(${copies} PROPERTIES LANGUAGE CXX)
target_compile_options(metamarch_lesson_code PRIVATE -Wno-unknown-pragmas -fno-strict-aliasing)
target_link_libraries(metamarch_lesson_code PUBLIC metamarch_emulator)

if(METAMARCH_HAS_CUDA)
  add_library(metamarch_lesson_kernels STATIC ${lessons})
  metamarch_configure_target(metamarch_lesson_kernels)
  # A stream of their own keeps the lessons from queueing behind the window's mesher.
  target_compile_options(metamarch_lesson_kernels PRIVATE --default-stream=per-thread)
  if(CUDAToolkit_VERSION_MAJOR LESS 13)
    # Early versions of CUB trip -Wshadow unless they are included as system headers.
    target_include_directories(metamarch_lesson_kernels SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  endif()
  target_link_libraries(metamarch_lesson_code PUBLIC metamarch_lesson_kernels)
endif()
