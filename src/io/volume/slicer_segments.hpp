// The keys that make a NRRD file a 3D Slicer segmentation, such as "Segment3_Name:=liver".
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "io/reader.hpp"

namespace metamarch::io {

class SlicerSegments {
 public:
  /// Passes over any key that is not a segment's.
  void add(std::string_view key, std::string_view value);

  /// Gives the reader its `view_layers`, if there are segments. Their values are checked only when
  /// that is called, so a file whose keys are faulty can still be meshed at a level.
  void addTo(Reader& reader) const;

 private:
  /// For each segment's number, its keys ("Name") and their values.
  std::map<std::uint32_t, std::map<std::string, std::string>> keys_;
};

}  // namespace metamarch::io
