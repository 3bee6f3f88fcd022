# nanoflann is one header, so users of the installed library do not need it.
find_path(NANOFLANN_INCLUDE_DIR nanoflann.hpp REQUIRED)
target_include_directories(metamarch SYSTEM PRIVATE ${NANOFLANN_INCLUDE_DIR})

target_sources(metamarch PRIVATE backend.cpp bulk.cpp histogram.cpp input.cpp label_counts.cpp
  label_list.cpp label_map.cpp level.cpp particle_choices.cpp particles.cpp reasons.cpp
  signed_field.cpp spacing.cpp volume_choices.cpp volume_texture.cpp volume_values.cpp)
