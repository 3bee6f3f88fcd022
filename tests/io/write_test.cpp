// That writing is all or nothing. tests/cli reads the meshes back with other programs.
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>

#include "tests/io/files.hpp"

namespace metamarch {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Writing : public FileTest {
 protected:
  void expectOnlyTheOldFile() const {
    EXPECT_EQ(contentsOf(path_), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder_), {}), 1);
  }

  const fs::path path_ = write("a.ply", "old");
  const Mesh mesh_{{}, {{0, 0, 0}, {0.1F, 0, 0}, {0, 1e-7F, 0}}, {}, {}, {{0, 1, 2}}};
};

TEST_F(Writing, CancellingLeavesTheOldFile) {
  EXPECT_THROW(writeMesh(path_, mesh_, [](double) { throw std::range_error("stop"); }),
               std::range_error);
  expectOnlyTheOldFile();
}

TEST_F(Writing, TheOldFileStandsUntilTheEnd) {
  std::vector<std::string> seen;  // What a kill at each moment would leave.
  writeMesh(path_, mesh_, [&](double) { seen.push_back(contentsOf(path_)); });
  EXPECT_THAT(seen, testing::ElementsAre("old", "old"));
  EXPECT_THAT(contentsOf(path_), testing::StartsWith("ply\n"));
}

TEST_F(Writing, RunningOutOfRoomLeavesTheOldFile) {
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{100, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const std::string message = errorFrom([&] { writeFile(path_, std::string(1000, 'x')); });
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(message, HasSubstr("a.ply: cannot write: File too large"));
  expectOnlyTheOldFile();
}

TEST_F(Writing, AnUnfinishedArchiveLeavesNothing) {
  const fs::path archive = folder_ / "a.3mf";
  const auto stop_late = [](double share) {
    if (share > 0.5) throw Cancelled();
  };
  EXPECT_THROW(writeMesh(archive, mesh_, stop_late), Cancelled);
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{600, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const std::string message = errorFrom([&] { writeMesh(archive, mesh_); });
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(message, HasSubstr("a.3mf: cannot write: File too large"));
  expectOnlyTheOldFile();
}

TEST_F(Writing, KeepsLinksAndPermissions) {
  fs::permissions(path_, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("a.ply", folder_ / "link.ply");
  writeFile(folder_ / "link.ply", "new");
  EXPECT_TRUE(fs::is_symlink(folder_ / "link.ply"));
  EXPECT_EQ(contentsOf(path_), "new");
  EXPECT_EQ(fs::status(path_).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Writing, ReplacesOnlyRegularFiles) {
  mkfifo((folder_ / "pipe").c_str(), 0600);
  EXPECT_THAT(errorFrom([&] { writeFile(folder_ / "pipe", ""); }), HasSubstr("not a regular file"));
  EXPECT_THAT(errorFrom([&] { writeFile(folder_ / "no" / "a", ""); }), HasSubstr("No such file"));
}

TEST_F(Writing, ObjHasTheShortestDigits) {
  writeMesh(folder_ / "a.OBJ", mesh_);
  EXPECT_THAT(contentsOf(folder_ / "a.OBJ"),
              HasSubstr("\nv 0 0 0\nv 0.1 0 0\nv 0 1e-07 0\nf 1 2 3\n"));
}

}  // namespace
}  // namespace metamarch
