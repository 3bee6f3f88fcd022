// Unpacking gzip and zlib streams.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/bytes.hpp"

namespace metamarch::io {

/// A zip archive and DICOM hold deflate streams with no header or checksum.
enum class Wrapping { kGzipOrZlib, kNone };

bool isGzip(std::string_view bytes);

/// The first `size` unpacked bytes, or as many as there are.
std::string unpackStart(std::string_view packed, std::size_t size,
                        Wrapping wrapping = Wrapping::kGzipOrZlib);

/// Unpacks all of it, or the `promised` bytes. Memory grows with the data that is really there,
/// never with what a header says.
Bytes unpack(std::string_view packed, std::optional<std::uint64_t> promised = {},
             Wrapping wrapping = Wrapping::kGzipOrZlib);

}  // namespace metamarch::io
