metamarch_add_test(released_test released_test.cpp)
# Only the installed headers, as a user has.
set_property(TARGET released_test PROPERTY INCLUDE_DIRECTORIES "")
target_compile_options(released_test PRIVATE -O0)
