target_sources(metamarch PRIVATE bounds_tree.cpp geometry.cpp gradient.cpp measure.cpp parts.cpp
  rings.cpp shells.cpp simplify/collapse.cpp simplify/collision.cpp simplify/cost.cpp simplify/deviation.cpp
  simplify/outlines.cpp simplify/simplify.cpp simplify/surface.cpp)
