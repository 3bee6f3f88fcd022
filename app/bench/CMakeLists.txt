add_library(metamarch_bench STATIC cases.cpp cpu_rig.cpp measure.cpp)
metamarch_configure_target(metamarch_bench)
metamarch_embed(metamarch_bench benchScenes
  ${PROJECT_SOURCE_DIR}/tests/data/scenes/balls64.json
  ${PROJECT_SOURCE_DIR}/tests/data/scenes/balls1000.json)
target_link_libraries(metamarch_bench PUBLIC metamarch::metamarch)
if(METAMARCH_HAS_CUDA)
  target_sources(metamarch_bench PRIVATE cuda_rig.cpp)
  target_link_libraries(metamarch_bench PRIVATE CUDA::cudart_static)
endif()
