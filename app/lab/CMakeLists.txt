find_package(nlohmann_json 3.10 REQUIRED)

# The kernel lab, for the command line and the tab.
add_library(metamarch_lab STATIC
  child.cpp compile.cpp demands.cpp emulated_device.cpp exercise.cpp process.cpp protocol.cpp
  run.cpp small_mesher.cpp source.cpp text_buffer.cpp trial.cpp verdict.cpp work.cpp)
metamarch_configure_target(metamarch_lab)
target_link_libraries(metamarch_lab PUBLIC metamarch_emulator PRIVATE nlohmann_json::nlohmann_json)
set(nvcc_folders "")
if(METAMARCH_HAS_CUDA)
  set(nvcc_folders :${CUDAToolkit_BIN_DIR}:/usr/local/cuda/bin)
  target_sources(metamarch_lab PRIVATE gpu_device.cpp)
  target_link_libraries(metamarch_lab PRIVATE CUDA::cudart_static)
else()
  target_sources(metamarch_lab PRIVATE gpu_absent.cpp)
endif()
target_compile_definitions(metamarch_lab PRIVATE METAMARCH_NVCC_FOLDERS="${nvcc_folders}")

file(GLOB exercise_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/cuda/lab/*.cu)
metamarch_embed(metamarch_lab embeddedLabFiles ${exercise_files} ${PROJECT_SOURCE_DIR}/docs/lab.md
  ../emulator/device.cuh ../emulator/runtime.hpp ../emulator/tracing.cuh)
