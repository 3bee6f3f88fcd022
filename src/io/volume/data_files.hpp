// The files that hold the samples of a detached NRRD, MetaImage or NIfTI header.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "io/bytes.hpp"
#include "io/text.hpp"

namespace metamarch::io {

/// The path without a last .gz.
std::filesystem::path withoutGz(std::filesystem::path path);

/// The first file that exists with the same name and one of these extensions.
std::optional<std::filesystem::path> findBeside(const std::filesystem::path& path,
                                                std::initializer_list<const char*> extensions);

/// Expands a header's field: one name, "slice%03d.raw FIRST LAST STEP", or "LIST" with the names on
/// the lines that follow. Relative names start at the header's folder. A pattern with no LAST has a
/// file for each of the slices, and with no FIRST starts at 1.
std::vector<std::filesystem::path> listDataFiles(const std::filesystem::path& header,
                                                 std::string_view field, Lines following,
                                                 std::uint64_t slices);

/// The `size` bytes of samples, of which each file holds an equal share. `decode` gets a file and
/// that share's size, and returns the bytes from its first sample on.
Bytes joinDataFiles(const std::vector<std::filesystem::path>& files, std::uint64_t size,
                    const std::function<Bytes(const Bytes&, std::uint64_t)>& decode);

/// What follows `skip` bytes, or for -1 the last `size` bytes.
Bytes skipBytes(const Bytes& bytes, std::int64_t skip, std::uint64_t size);

}  // namespace metamarch::io
