target_sources(metamarch PRIVATE mesh_function.cpp sample_tree.cpp stitch.cpp tiling.cpp)
