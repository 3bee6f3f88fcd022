find_package(GTest REQUIRED)
include(GoogleTest)

set(METAMARCH_REAL_FILES ${PROJECT_SOURCE_DIR}/../shared/data/files CACHE PATH
  "Folder of real scans and particle files with a manifest.json; their tests skip without it")

# metamarch_add_test(NAME SOURCE... [LABEL L]) builds a GoogleTest program against the library. The
# sanitize preset leaves out the label "unsanitized", which is for tests that load an OpenGL driver:
# drivers leak.
function(metamarch_add_test name)
  cmake_parse_arguments(test "" LABEL "" ${ARGN})
  if(test_LABEL)
    set(label LABELS ${test_LABEL})
  endif()
  add_executable(${name} ${test_UNPARSED_ARGUMENTS})
  metamarch_configure_target(${name})
  target_link_libraries(${name} PRIVATE metamarch::metamarch GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES ${label}
    ENVIRONMENT "METAMARCH_REAL_FILES=${METAMARCH_REAL_FILES}"
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

# metamarch_add_python_test(NAME FILE) runs a unittest file with the program in METAMARCH_PROGRAM.
# The file may import its neighbours and tests/viewer/driver.py. Debian's own interpreter comes
# first, since only it sees the packages that scripts/setup.sh installs.
find_program(METAMARCH_PYTHON python3 HINTS /usr/bin)
function(metamarch_add_python_test name file)
  add_test(NAME ${name} COMMAND ${METAMARCH_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${file} -v)
  set(variables METAMARCH_PROGRAM=$<TARGET_FILE:metamarch_program>
    METAMARCH_REAL_FILES=${METAMARCH_REAL_FILES} PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/viewer)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${variables}")
endfunction()

add_subdirectory(support)
add_subdirectory(mesher)
add_subdirectory(io)
add_subdirectory(released)
if(METAMARCH_APP)
  add_subdirectory(cli)
  add_subdirectory(viewer)
  add_subdirectory(tutorial)
  add_subdirectory(lab)
  add_subdirectory(package)
  add_subdirectory(python)
endif()

option(METAMARCH_FUZZ "Build the libFuzzer target, which needs Clang; see tests/fuzz/run.sh" OFF)
if(METAMARCH_FUZZ)
  add_subdirectory(fuzz)
endif()
