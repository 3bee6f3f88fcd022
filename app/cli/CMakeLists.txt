find_package(nlohmann_json 3.10 REQUIRED)
find_path(CLI11_INCLUDE_DIR CLI/CLI.hpp REQUIRED)

# What every command is built from.
add_library(metamarch_cli STATIC command.cpp console.cpp json.cpp parser.cpp shared_options.cpp)
metamarch_configure_target(metamarch_cli)
target_include_directories(metamarch_cli SYSTEM PRIVATE ${CLI11_INCLUDE_DIR})
target_link_libraries(metamarch_cli PUBLIC metamarch_common PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(metamarch_cli PUBLIC METAMARCH_VERSION="${PROJECT_VERSION}")
# Optimising CLI11 takes long and gains nothing.
set_source_files_properties(parser.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(metamarch_program ../main.cpp
  bench.cpp
  export.cpp export_sequence.cpp frame_range.cpp
  info.cpp
  render.cpp view.cpp view_options.cpp
  tutorial.cpp)
metamarch_configure_target(metamarch_program)
set_target_properties(metamarch_program PROPERTIES OUTPUT_NAME metamarch)
target_link_libraries(metamarch_program PRIVATE metamarch_cli)
target_link_libraries(metamarch_program PRIVATE metamarch_bench metamarch_lessons metamarch_viewer)
