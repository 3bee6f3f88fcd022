// What must hold of any bytes under any name, for the mutation tests and the fuzzer alike.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "io/reader.hpp"
#include "plan/validate.hpp"

namespace metamarch {

inline void checkSource(const Scene& scene) {
  if (parseScene(formatScene(scene)) != scene) throw std::logic_error("saving changed the scene");
}

inline void checkSource(const Particles& particles) {
  validate(particles);
  for (const Vec3f& p : particles.positions) {
    if (!std::isfinite(p[0] + p[1] + p[2])) throw std::logic_error("a position is not finite");
  }
}

inline void checkSource(const Volume& volume) {
  validate(volume);
  validate(Grid{volume.dims, volume.transform});
  // A sanitizer reports it if the array is shorter than the dimensions say.
  const auto* bytes = static_cast<const volatile char*>(volume.data);
  std::ptrdiff_t end = 1;
  for (int axis = 0; axis < 3; ++axis) end += stridesOf(volume)[axis] * (volume.dims[axis] - 1);
  const char last = bytes[end * sizeOf(volume.type) - 1];
  static_cast<void>(last);
}

/// Returns false if the reader refuses the bytes with an Error, and true if it gives sources that
/// can be meshed. Anything else is a bug, and throws.
inline bool readsSoundly(const std::string& name, std::string_view bytes) {
  // Of the exact size, so that a sanitizer sees a read past the end.
  const auto copy = std::make_shared<const std::vector<char>>(bytes.begin(), bytes.end());
  std::vector<io::ParsedFrame> frames;
  try {
    const io::Reader reader =
        io::openAny({name, {copy, {copy->data(), copy->size()}}, {}, {{"all"}}});
    frames = {reader.read(0), reader.read(reader.frames - 1)};
    if (reader.view) frames.push_back(reader.view(reader.frames - 1));
    if (reader.view_layers) frames.push_back(reader.view_layers());
  } catch (const Error&) {
    return false;
  }
  for (const io::ParsedFrame& frame : frames) {
    std::visit([](const auto& source) { checkSource(source); }, frame.source);
  }
  return true;
}

}  // namespace metamarch
