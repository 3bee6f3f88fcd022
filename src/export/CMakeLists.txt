find_package(Threads REQUIRED)
target_link_libraries(metamarch PRIVATE Threads::Threads)

target_sources(metamarch PRIVATE empty_surface.cpp export_frames.cpp export_mesh.cpp output_path.cpp
  part_files.cpp placing.cpp)
