add_subdirectory(${PROJECT_SOURCE_DIR}/cuda/tutorial ${PROJECT_BINARY_DIR}/cuda/tutorial)

# The lessons, for the command line and the tab.
add_library(metamarch_lessons STATIC
  catalog.cpp guide.cpp lesson_run.cpp live_scene.cpp machine.cpp sources.cpp)
metamarch_configure_target(metamarch_lessons)
target_link_libraries(metamarch_lessons PUBLIC metamarch_lab metamarch_lesson_code)
if(METAMARCH_HAS_CUDA)
  target_link_libraries(metamarch_lessons PRIVATE CUDA::cudart_static)
endif()

# The marching-cubes lesson includes the headers from src/core, so its standalone file needs them.
file(GLOB lesson_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/cuda/tutorial/*.cu*
  ${PROJECT_SOURCE_DIR}/cuda/tutorial/*.hpp)
set(core_headers bits brick case_table connectivity host_device key_index lattice)
list(TRANSFORM core_headers REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/core/\\0.hpp")
metamarch_embed(metamarch_lessons embeddedLessonFiles
  ${lesson_files} ${core_headers} ${PROJECT_SOURCE_DIR}/docs/tutorial.md)

# The tab.
add_library(metamarch_tutorial STATIC
  canvas.cpp code_view.cpp lesson_page.cpp results_view.cpp runner.cpp tutorial_tab.cpp
  widgets.cpp
  figures/case_cube.cpp figures/field_slice.cpp figures/figures.cpp figures/grid_image.cpp
  figures/introduction.cpp figures/launch_diagram.cpp figures/marching.cpp figures/plot.cpp
  figures/reduction_tree.cpp
  lab/attempt.cpp lab/editor.cpp lab/exercise_page.cpp lab/request_view.cpp lab/trace_view.cpp)
target_include_directories(metamarch_tutorial SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})
metamarch_configure_target(metamarch_tutorial)
target_link_libraries(metamarch_tutorial PRIVATE metamarch_lessons metamarch_imgui)
