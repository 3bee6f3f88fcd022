# The readers are compiled again here, with coverage and sanitizers. See run.sh.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "METAMARCH_FUZZ needs Clang: configure with -DCMAKE_CXX_COMPILER=clang++")
endif()
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)

get_target_property(readers metamarch SOURCES)
list(FILTER readers INCLUDE REGEX "src/(base/|io/|plan/(placement|pose|validate|volume_view))")
list(FILTER readers EXCLUDE REGEX "src/io/(write/|builtin_scenes|embedded)")
add_executable(fuzz_reader fuzz_reader.cpp ${readers})
metamarch_configure_target(fuzz_reader)
target_include_directories(fuzz_reader PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(fuzz_reader SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR} ${MINIZIP_INCLUDE_DIR}
  ${readers_INCLUDE_DIRS})
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(fuzz_reader PRIVATE ${sanitizers} -O1 -gline-tables-only)
target_compile_definitions(fuzz_reader PRIVATE _GLIBCXX_ASSERTIONS)
target_link_options(fuzz_reader PRIVATE ${sanitizers})
target_link_libraries(fuzz_reader PRIVATE nlohmann_json::nlohmann_json TBB::tbb ZLIB::ZLIB
  ${MINIZIP_LIBRARY} ${readers_LINK_LIBRARIES})
