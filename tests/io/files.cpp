#include "tests/io/files.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "core/sample_type.hpp"
#include "metamarch/input.hpp"

namespace metamarch {

std::vector<std::string> formatFiles(const std::vector<std::string>& prefixes) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(kFormatsFolder)) {
    const std::string name = entry.path().filename();
    if (name == "turn.raw" || name.ends_with(".raw.gz") || name.ends_with(".img")) continue;
    for (const std::string& prefix : prefixes) {
      if (name.starts_with(prefix)) names.push_back(name);
    }
  }
  std::sort(names.begin(), names.end());
  EXPECT_FALSE(names.empty());
  return names;
}

std::string contentsOf(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

std::string errorFrom(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

FileTest::FileTest() {
  std::string name = std::filesystem::temp_directory_path() / "metamarch-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  folder_ = name;
}

FileTest::~FileTest() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::filesystem::path FileTest::write(const std::string& name, std::string_view bytes) const {
  std::ofstream(folder_ / name, std::ios::binary) << bytes;
  return folder_ / name;
}

FileFrame FileTest::read(const std::string& name, std::string_view bytes,
                         const ReadOptions& options) const {
  return InputFile(write(name, bytes), options).read();
}

std::string FileTest::refusal(const std::string& name, std::string_view bytes) const {
  return errorFrom([&] { read(name, bytes); });
}

/// Those of the refusal, or else of the warnings.
std::vector<Remedy> FileTest::remediesFor(const std::string& name, std::string_view bytes) const {
  std::vector<Remedy> all;
  try {
    for (const Warning& warning :
         Input(write(name, bytes), {.samples = 2048, .radius = 1}).load().warnings) {
      all.insert(all.end(), warning.remedies.begin(), warning.remedies.end());
    }
  } catch (const Error& error) {
    EXPECT_THAT(error.what(), testing::Not(testing::HasSubstr("--")));
    return error.remedies();
  }
  return all;
}

std::vector<Vec3> centresOf(const FileFrame& frame) {
  const auto& particles = std::get<Particles>(frame.source);
  const Vec3& origin = particles.origin;
  std::vector<Vec3> centres;
  for (const Vec3f& p : particles.positions) {
    centres.push_back({origin[0] + p[0], origin[1] + p[1], origin[2] + p[2]});
  }
  return centres;
}

std::vector<double> valuesOf(const FileFrame& frame) {
  const auto& volume = std::get<Volume>(frame.source);
  std::vector<double> values(std::size_t{1} * volume.dims[0] * volume.dims[1] * volume.dims[2]);
  visitSampleType(volume.type, [&](auto zero) {
    const auto* samples = static_cast<const decltype(zero)*>(volume.data);
    for (double& value : values) value = *samples++ * volume.value_scale + volume.value_offset;
  });
  return values;
}

}  // namespace metamarch
