# Meshes and checks that any suite may link.
add_library(test_support STATIC shapes.cpp soundness.cpp)
metamarch_configure_target(test_support)
target_link_libraries(test_support PUBLIC metamarch::metamarch GTest::gtest)
