#include "base/host_memory.hpp"

#include "tests/io/files.hpp"

namespace metamarch {
namespace {

class HostMemory : public FileTest {
 protected:
  void put(const std::string& name, std::string_view text) const {
    std::filesystem::create_directories((folder_ / name).parent_path());
    write(name, text);
  }
};

TEST_F(HostMemory, IsTheLeastThatTheMachineAndAnyGroupLeave) {
  put("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 5000 kB\nSwapFree: 0 kB\n");
  put("proc/self/status", "Name: a\nRssAnon: 100 kB\n");
  EXPECT_EQ(freeHostBytes(folder_), 5000 * 1024);

  put("proc/self/cgroup", "4:memory:/old\n0::/job/step\n");
  put("sys/fs/cgroup/job/step/memory.max", "max\n");
  put("sys/fs/cgroup/job/memory.max", "4096000\n");
  EXPECT_EQ(freeHostBytes(folder_), 3900 * 1024);

  put("sys/fs/cgroup/memory/old/memory.limit_in_bytes", "1024000\n");
  EXPECT_EQ(freeHostBytes(folder_), 900 * 1024);
}

TEST_F(HostMemory, CountsOnlyTheSwapThatAGroupAllows) {
  put("proc/meminfo", "MemAvailable: 5000 kB\nSwapFree: 2000 kB\n");
  put("proc/self/cgroup", "4:memory:/old\n0::/job\n");
  put("sys/fs/cgroup/job/memory.max", "1024000\n");
  EXPECT_EQ(freeHostBytes(folder_), 3000 * 1024);
  put("sys/fs/cgroup/memory/old/memory.memsw.limit_in_bytes", "1536000\n");
  EXPECT_EQ(freeHostBytes(folder_), 1500 * 1024);
  put("sys/fs/cgroup/job/memory.swap.max", "0\n");
  EXPECT_EQ(freeHostBytes(folder_), 1000 * 1024);
}

TEST_F(HostMemory, RefusesMoreThanThereIs) {
  const auto asking = [](int shift) {
    return errorFrom([&] { requireHostMemory(std::size_t{1} << shift, "it", "ask for less"); });
  };
  EXPECT_EQ(asking(26), "no error");
  EXPECT_THAT(asking(50), testing::MatchesRegex("out of memory: it needs 1073741824 MiB.*less"));
}

}  // namespace
}  // namespace metamarch
