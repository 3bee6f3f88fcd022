// Files for the tests to read and write.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "metamarch/io.hpp"

namespace metamarch {

/// Written by each format's usual library; see make.py there.
inline constexpr std::string_view kFormatsFolder = "tests/data/formats/";

/// The names in that folder that start with one of the prefixes and can be opened on their own.
std::vector<std::string> formatFiles(const std::vector<std::string>& prefixes);

std::string contentsOf(const std::filesystem::path& path);

/// The message of the Error that `work` throws, or "no error".
std::string errorFrom(const std::function<void()>& work);

/// Gives each test a folder of its own.
class FileTest : public testing::Test {
 protected:
  FileTest();
  ~FileTest() override;

  std::filesystem::path write(const std::string& name, std::string_view bytes) const;
  FileFrame read(const std::string& name, std::string_view bytes,
                 const ReadOptions& options = {}) const;
  std::string refusal(const std::string& name, std::string_view bytes) const;

  std::vector<Remedy> remediesFor(const std::string& name, std::string_view bytes) const;

  std::filesystem::path folder_;
};

/// In world coordinates.
std::vector<Vec3> centresOf(const FileFrame& frame);

/// After scaling, first axis fastest.
std::vector<double> valuesOf(const FileFrame& frame);

}  // namespace metamarch
