# A project of its own that uses the library. It needs no SDL, OpenGL or ImGui.
#
#   cmake -S examples -B build-example -DCMAKE_PREFIX_PATH=PREFIX    an installed metamarch
#   cmake -S examples -B build-example -DMETAMARCH_GIT_URL=URL       one that is fetched and built
cmake_minimum_required(VERSION 3.22)
project(two_balls LANGUAGES CXX)

if(METAMARCH_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(metamarch GIT_REPOSITORY ${METAMARCH_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(metamarch)
else()
  find_package(metamarch 0.1 REQUIRED)
endif()

add_executable(two_balls two_balls.cpp)
target_link_libraries(two_balls PRIVATE metamarch::metamarch)

# The library is static, so this takes only the mesher from it. With --as-needed, which is the
# default of Debian's and Ubuntu's GCC, it then loads none of the readers' libraries.
add_executable(mesh_array mesh_array.cpp)
target_link_libraries(mesh_array PRIVATE metamarch::metamarch)
target_link_options(mesh_array PRIVATE LINKER:--as-needed)
