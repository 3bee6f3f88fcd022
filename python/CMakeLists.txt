# The Python module, which pip builds through ../pyproject.toml. It builds the library too, unless
# metamarch_ROOT names an installation of this same version.
cmake_minimum_required(VERSION 3.22)
project(metamarch_python LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
get_filename_component(root ${PROJECT_SOURCE_DIR} DIRECTORY)

if(metamarch_ROOT)
  find_package(metamarch REQUIRED)
else()
  add_subdirectory(${root} library EXCLUDE_FROM_ALL)
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module
  ${SKBUILD_SABI_COMPONENT})
find_package(nanobind REQUIRED)
find_path(STB_INCLUDE_DIR stb/stb_image_write.h REQUIRED)

nanobind_add_module(_core STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS
  core/arrays.cpp core/cell_ranges.cpp core/finishing.cpp core/meshing.cpp core/module.cpp
  core/options.cpp core/picture.cpp core/records.cpp core/sources.cpp core/tiles.cpp core/words.cpp)
target_link_libraries(_core PRIVATE metamarch::metamarch)
target_include_directories(_core PRIVATE ${root} ${root}/src)
target_include_directories(_core SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_compile_definitions(_core PRIVATE METAMARCH_VERSION="${SKBUILD_PROJECT_VERSION}")
target_compile_options(_core PRIVATE -O2 -Wall -Wextra -Wshadow $<$<BOOL:${METAMARCH_WERROR}>:-Werror>)
# Only the module's entry is exported, so its CUDA runtime cannot be mixed up with PyTorch's.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
include(${root}/cmake/Unity.cmake)
metamarch_unify(_core)

install(TARGETS _core DESTINATION metamarch)
