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
