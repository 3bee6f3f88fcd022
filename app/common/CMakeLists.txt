find_package(TBB REQUIRED)
find_package(Threads REQUIRED)

# What the commands and the window share.
add_library(metamarch_common STATIC
  builtin_scenes.cpp choose_level.cpp empty_surface.cpp export_job.cpp geometry.cpp histogram.cpp
  input.cpp numbered_files.cpp output_path.cpp particle_choices.cpp volume_texture.cpp)
metamarch_configure_target(metamarch_common)
target_link_libraries(metamarch_common PUBLIC metamarch::metamarch TBB::tbb Threads::Threads)

file(GLOB scenes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/scenes/*.json)
metamarch_embed(metamarch_common sceneFiles ${scenes})
