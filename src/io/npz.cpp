// NumPy's .npz: a zip archive of .npy files, each named for its array.
#include <minizip/unzip.h>

#include <algorithm>
#include <cstring>

#include "io/failure.hpp"
#include "io/inflate.hpp"
#include "io/reader.hpp"
#include "io/text.hpp"

namespace metamarch::io {
namespace {

/// A file in the archive, as it is stored there.
struct Member {
  std::string name;
  Bytes stored;
  bool deflated;
  std::uint64_t size;
  std::uint32_t checksum;
};

/// What MiniZip reads through.
struct Cursor {
  std::string_view bytes;
  std::uint64_t at = 0;

  zlib_filefunc64_def functions() {
    zlib_filefunc64_def calls{};
    calls.opaque = this;
    calls.zopen64_file = [](void* self, const void*, int) { return self; };
    calls.zread_file = [](void* self, void*, void* out, uLong size) -> uLong {
      Cursor& cursor = *static_cast<Cursor*>(self);
      const std::size_t count = cursor.bytes.copy(static_cast<char*>(out), size, cursor.at);
      cursor.at += count;
      return count;
    };
    calls.ztell64_file = [](void* self, void*) -> ZPOS64_T {
      return static_cast<Cursor*>(self)->at;
    };
    calls.zseek64_file = [](void* self, void*, ZPOS64_T offset, int from) -> long {
      Cursor& cursor = *static_cast<Cursor*>(self);
      offset += from == ZLIB_FILEFUNC_SEEK_END   ? cursor.bytes.size()
                : from == ZLIB_FILEFUNC_SEEK_CUR ? cursor.at
                                                 : 0;
      if (offset > cursor.bytes.size()) return -1;
      cursor.at = offset;
      return 0;
    };
    calls.zclose_file = calls.zerror_file = [](void*, void*) { return 0; };
    return calls;
  }
};

std::vector<Member> membersOf(const Bytes& archive) {
  Cursor cursor{archive.view()};
  zlib_filefunc64_def calls = cursor.functions();
  const std::unique_ptr<void, decltype(&unzClose)> zip(unzOpen2_64("", &calls), unzClose);
  if (!zip) fail("truncated, or not a .npz file: there is no zip directory at its end");
  std::vector<Member> members;
  for (int status = unzGoToFirstFile(zip.get()); status != UNZ_END_OF_LIST_OF_FILE;
       status = unzGoToNextFile(zip.get())) {
    unz_file_info64 info{};
    std::array<char, 1024> name{};
    if (status != UNZ_OK ||
        unzGetCurrentFileInfo64(zip.get(), &info, name.data(), name.size() - 1, nullptr, 0, nullptr,
                                0) != UNZ_OK ||
        unzOpenCurrentFile2(zip.get(), nullptr, nullptr, 1) != UNZ_OK) {
      fail("its zip directory is damaged, or a member is not packed as NumPy packs it");
    }
    const Bytes rest = archive.from(unzGetCurrentFileZStreamPos64(zip.get()));
    unzCloseCurrentFile(zip.get());
    checkPromise(info.compressed_size, rest.size(), "bytes in a member");
    const std::string_view file = name.data();
    if (!file.ends_with(".npy")) continue;
    members.push_back({std::string(file.substr(0, file.size() - 4)),
                       rest.first(info.compressed_size), info.compression_method != 0,
                       info.uncompressed_size, static_cast<std::uint32_t>(info.crc)});
  }
  return members;
}

Bytes contentsOf(const Member& member) {
  if (!member.deflated) return member.stored;
  Bytes bytes = unpack(member.stored.view(), member.size, Wrapping::kNone);
  if (crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) != member.checksum)
    fail("the array " + quote(member.name) + " is damaged: its checksum is wrong");
  return bytes;
}

NpyBeside describe(const Member& member) {
  constexpr std::size_t kLongestHeader = 4096;
  const Bytes start =
      member.deflated ? Bytes(unpackStart(member.stored.view(), kLongestHeader, Wrapping::kNone))
                      : member.stored;
  return {member.name, shapeOfNpy(start), [&member] { return contentsOf(member); }};
}

/// A volume before particles, positions before whatever else they have, and then the largest.
std::pair<int, std::uint64_t> rankOf(const NpyBeside& array, std::uint64_t size) {
  std::vector<std::uint64_t> shape = array.shape;
  const bool particles = shape.size() == 2 && (shape[1] == 3 || shape[1] == 4);
  const bool placed = isOneOf(keyOf(array.name), "x p xyz pos position positions points coords");
  std::erase(shape, 1);
  return {shape.size() == 3 ? 4 : shape.size() == 4 ? 3 : particles ? 1 + placed : 0, size};
}

}  // namespace

Reader openNpz(const OpenFile& file) {
  const std::vector<Member> members = membersOf(file.bytes);
  if (members.empty()) fail("it holds no arrays");
  std::vector<std::string> names;
  std::vector<std::pair<int, std::uint64_t>> ranks;
  std::vector<NpyBeside> others;
  for (const Member& member : members) {
    names.push_back(member.name);
    ranks.push_back(rankOf(others.emplace_back(describe(member)), member.size));
  }
  const std::size_t chosen =
      chooseArray(names, file.options, std::ranges::max_element(ranks) - ranks.begin());
  others.erase(others.begin() + static_cast<std::ptrdiff_t>(chosen));
  try {
    const OpenFile inner{file.path, contentsOf(members[chosen]), file.options, file.wanted};
    return withArrays(openNpyAmong(inner, others), names, chosen, file.options);
  } catch (const Error& error) {
    throw error.at("the array " + quote(names[chosen]));
  }
}

}  // namespace metamarch::io
