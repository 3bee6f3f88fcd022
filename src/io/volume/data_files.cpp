#include "io/volume/data_files.hpp"

#include <algorithm>

#include "io/failure.hpp"
#include "plan/validate.hpp"

namespace metamarch::io {
namespace {

/// Fills in %d or %03d. The pattern comes from a file, so it must never reach printf.
std::string fillPattern(std::string_view pattern, std::int64_t number) {
  const std::size_t start = pattern.find('%');
  const std::size_t end = pattern.find_first_not_of("0123456789.", start + 1);
  if (end == std::string_view::npos || end > start + 4 || !isOneOf(pattern.substr(end, 1), "d i")) {
    fail("the data files' pattern " + quote(pattern) + " needs a number such as %03d");
  }
  const std::string flags(pattern.substr(start + 1, end - start - 1));
  const std::size_t width = parseCount('0' + keyOf(flags), "the pattern's width");
  std::string digits = std::to_string(number);
  const char padding = flags.starts_with('0') || flags.starts_with('.') ? '0' : ' ';
  if (digits.size() < width) digits.insert(0, width - digits.size(), padding);
  return std::string(pattern.substr(0, start)) + digits + std::string(pattern.substr(end + 1));
}

}  // namespace

std::filesystem::path withoutGz(std::filesystem::path path) {
  if (path.extension() == ".gz") path.replace_extension();
  return path;
}

std::optional<std::filesystem::path> findBeside(const std::filesystem::path& path,
                                                std::initializer_list<const char*> extensions) {
  std::error_code ignored;
  for (const char* extension : extensions) {
    std::filesystem::path beside = withoutGz(path).replace_extension(extension);
    if (std::filesystem::exists(beside, ignored)) return beside;
  }
  return std::nullopt;
}

std::vector<std::filesystem::path> listDataFiles(const std::filesystem::path& header,
                                                 std::string_view field, Lines following,
                                                 std::uint64_t slices) {
  std::error_code ignored;
  const std::filesystem::path folder = header.parent_path();
  const std::vector<std::string_view> words = splitWords(field);
  if (words.empty()) fail("the header's data file has no name");
  std::vector<std::filesystem::path> files;
  if (words[0] == "LIST") {
    while (const auto name = following.nextFilled()) {
      files.push_back(folder / *name);
      checkLimit(files.size(), kMaxAxisSamples, "data files");
    }
  } else if (words[0].find('%') != std::string_view::npos &&
             !std::filesystem::exists(folder / field, ignored)) {
    const std::int64_t first =
        words.size() > 1 ? parseInteger(words[1], "the first data file's number") : 1;
    const std::int64_t last = words.size() > 2
                                  ? parseInteger(words[2], "the last data file's number")
                                  : first + static_cast<std::int64_t>(slices) - 1;
    const std::int64_t step = words.size() > 3 ? parseInteger(words[3], "the files' step") : 1;
    for (std::int64_t n = first; step > 0 ? n <= last : n >= last; n += step) {
      files.push_back(folder / fillPattern(words[0], n));
      checkLimit(files.size(), kMaxAxisSamples, "data files");
    }
  } else {
    files.push_back(folder / field);
  }
  if (files.empty()) fail("the header lists no data files");
  return files;
}

Bytes joinDataFiles(const std::vector<std::filesystem::path>& files, std::uint64_t size,
                    const std::function<Bytes(const Bytes&, std::uint64_t)>& decode) {
  if (size % files.size() != 0) {
    fail("the samples do not divide among " + std::to_string(files.size()) + " data files");
  }
  const std::uint64_t share = size / files.size();
  std::shared_ptr<char> joined;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const Bytes file = Bytes::map(files[i]);
    Bytes part = decode(file, share);
    checkPromise(share, part.size(), "bytes of samples in " + files[i].filename().string());
    if (files.size() == 1) return part;
    if (!joined) joined = allocateSamples(size);
    std::copy_n(part.data(), share, joined.get() + i * share);
    file.checkUnchanged();
  }
  return {joined, {joined.get(), size}};
}

Bytes skipBytes(const Bytes& bytes, std::int64_t skip, std::uint64_t size) {
  if (skip < -1) fail("the header asks to skip " + std::to_string(skip) + " bytes");
  return bytes.from(skip == -1 ? bytes.size() - std::min(size, bytes.size())
                               : static_cast<std::size_t>(skip));
}

}  // namespace metamarch::io
