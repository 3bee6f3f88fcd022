find_package(meshoptimizer REQUIRED)
target_link_libraries(metamarch PRIVATE meshoptimizer::meshoptimizer)

target_sources(metamarch PRIVATE bounds_tree.cpp collapse.cpp geometry.cpp measure.cpp parts.cpp rings.cpp simplify.cpp)
