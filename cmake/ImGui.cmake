# Finds Dear ImGui, 1.86 or later, as the target imgui::imgui. To use another than the
# distribution's, put its prefix in CMAKE_PREFIX_PATH.
#
# Only the core library is needed: packages differ in which back ends they hold, and slim images
# drop them, so app/ui connects ImGui to SDL and OpenGL itself. That is also why this does not use
# ImGui's CMake package, which fails unless the libraries of all its back ends are installed.
find_path(IMGUI_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui REQUIRED)
find_library(IMGUI_LIBRARY imgui REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)

add_library(imgui::imgui UNKNOWN IMPORTED GLOBAL)
set_target_properties(imgui::imgui PROPERTIES
  IMPORTED_LOCATION ${IMGUI_LIBRARY}
  INTERFACE_INCLUDE_DIRECTORIES ${IMGUI_INCLUDE_DIR}
  INTERFACE_LINK_LIBRARIES PkgConfig::stb)  # Debian's ImGui leaves its copy of stb out.
