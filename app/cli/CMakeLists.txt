find_package(nlohmann_json 3.10 REQUIRED)
find_package(TBB REQUIRED)
find_path(CLI11_INCLUDE_DIR CLI/CLI.hpp REQUIRED)

add_executable(metamarch_program ../main.cpp
  command_line.cpp console.cpp input_options.cpp shared_options.cpp words.cpp
  bench.cpp
  export.cpp
  info.cpp
  render.cpp view.cpp view_options.cpp
  lab.cpp tutorial.cpp)
metamarch_configure_target(metamarch_program)
set_target_properties(metamarch_program PROPERTIES OUTPUT_NAME metamarch)
target_include_directories(metamarch_program SYSTEM PRIVATE ${CLI11_INCLUDE_DIR})
target_compile_definitions(metamarch_program PRIVATE METAMARCH_VERSION="${PROJECT_VERSION}")
target_link_libraries(metamarch_program PRIVATE
  metamarch_bench metamarch::metamarch metamarch_lessons metamarch_viewer TBB::tbb
  nlohmann_json::nlohmann_json)
# Optimising CLI11 takes long and gains nothing.
set_source_files_properties(command_line.cpp input_options.cpp PROPERTIES COMPILE_OPTIONS -O0)
