# Dear ImGui with the project's input, drawing, theme and widgets, for the window and the tutorial.
include(${PROJECT_SOURCE_DIR}/cmake/ImGui.cmake)
set(OpenGL_GL_PREFERENCE GLVND)
find_package(OpenGL REQUIRED)
find_package(GLEW REQUIRED)
find_package(SDL2 REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(muparser REQUIRED IMPORTED_TARGET GLOBAL muparser)

# Before 2.24, SDL's package gives variables and not always a target.
add_library(metamarch_imgui STATIC compat.cpp gl.cpp input.cpp painter.cpp test_report.cpp theme.cpp
  fields.cpp numbers.cpp widgets.cpp)
metamarch_configure_target(metamarch_imgui)
target_include_directories(metamarch_imgui SYSTEM PUBLIC ${SDL2_INCLUDE_DIRS})
target_link_libraries(metamarch_imgui
  PUBLIC imgui::imgui GLEW::GLEW OpenGL::GL ${SDL2_LIBRARIES} metamarch::metamarch
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::muparser)

file(GLOB fonts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/fonts/*tf)
metamarch_embed(metamarch_imgui embeddedFonts ${fonts})
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
metamarch_embed(metamarch_imgui embeddedShaders ${shaders})
