#include "app/lab/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <future>
#include <random>
#include <thread>

#include "app/lab/demands.hpp"
#include "app/lab/emulated_device.hpp"
#include "app/lab/gpu_device.hpp"
#include "app/lab/protocol.hpp"
#include "app/lab/small_mesher.hpp"

namespace metamarch::lab {
namespace {

using Watch = emulator::Tracer::Watch;

/// Beyond what the process has when it starts. The compilers inherit the limit.
constexpr rlim_t kMostMemory = rlim_t{2} << 30;

void limitProcess() {
  rlim_t data_pages = 0;
  std::ifstream sizes("/proc/self/statm");
  for (int column = 0; column < 6; ++column) sizes >> data_pages;
  rlimit limit{};
  getrlimit(RLIMIT_DATA, &limit);
  limit.rlim_cur = std::min(limit.rlim_cur, data_pages * getpagesize() + kMostMemory);
  setrlimit(RLIMIT_DATA, &limit);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
}

void prepareForCompilers(const char* folder) {
  std::filesystem::current_path(folder);
  setenv("TMPDIR", folder, 1);
  setenv("LC_ALL", "C", 1);  // Their messages are read.
  addNvccToPath();
}

/// If the parent is killed, nobody else would stop a compiler or a kernel, or clear up.
void endWithParent(const char* folder) {
  pollfd hang_up{.fd = kChannel, .events = POLLRDHUP, .revents = 0};
  while (poll(&hang_up, 1, -1) < 0) continue;
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
  kill(0, SIGKILL);
}

class Server {
 public:
  Answer answer(const Question& question) {
    if (question.kind == Question::Kind::kCheck) {
      submission_ = question.submissions.at(0);
      return {.verdict = check(question.backend)};
    }
    if (question.kind == Question::Kind::kPrepare) {
      if (!on_gpu_) emulator_.load(submission_, Watch::kBounds);
      for (const Submission& other : question.submissions) {
        on_gpu_ ? gpu_->load(other) : emulator_.load(other, Watch::kBounds);
      }
      return {};
    }
    Trial trial(on_gpu_ ? static_cast<Device&>(*gpu_) : emulator_, seed_);
    const bool plays = submission_.exercise->shows == Exercise::Shows::kDensity;
    return {.numbers =
                (plays ? sampleDensity : meshMetaballs)(trial, question.time, question.samples)};
  }

 private:
  // The emulator is the judge, so that a pass means the same on every machine. The GPU sees only
  // code that gave the right result there: a kernel that hangs a GPU may take the desktop with it.
  Verdict check(Backend backend) {
    if (backend !=
        Backend::kCpu) {  // Starting CUDA and running nvcc take longer than all the rest.
      gpu_errors_ = std::async(std::launch::async, [this] {
        gpu_ = GpuDevice::open();
        return gpu_->load(submission_);
      });
    }
    Verdict verdict = emulate();
    if (verdict.passed()) {
      verdict.findings = checkDemands(submission_.exercise->demands, verdict);
      try {
        if (gpu_errors_.valid()) runOnGpu(verdict);
      } catch (const Error& error) {
        if (backend == Backend::kCuda) throw error.at("CUDA is not available");
        verdict.why_no_gpu = error.what();
      }
    } else if (backend == Backend::kCuda) {
      gpu_errors_.get();
    }
    for (Finding& finding : verdict.findings) {
      const bool placeless = finding.line == 0 && finding.kind != Finding::Kind::kCompile;
      if (placeless) finding.line = submission_.kernelLine();
    }
    return verdict;
  }

  Verdict emulate() {
    Verdict verdict;
    verdict.findings = emulator_.load(submission_, Watch::kAll);
    if (!verdict.passed()) return verdict;
    Trial trial(emulator_, seed_);
    submission_.exercise->run(trial);
    verdict.findings = trial.findings();
    verdict.trace = emulator_.tracer().trace();
    verdict.output = emulator_.tracer().output();
    if (verdict.has(Finding::Kind::kWrongResult)) {
      const std::vector<Finding> suspects = emulator_.tracer().suspects();
      verdict.findings.insert(verdict.findings.begin(), suspects.begin(), suspects.end());
    }
    return verdict;
  }

  // First on the emulator's data, which also warms the kernel up, and then on enough to time it.
  void runOnGpu(Verdict& verdict) {
    std::vector<Finding> findings = gpu_errors_.get();
    for (const Trial::Size size : {Trial::Size::kSmall, Trial::Size::kLarge}) {
      if (!findings.empty()) break;
      Trial trial(*gpu_, seed_, size);
      submission_.exercise->run(trial);
      findings = trial.findings();
      for (Finding& finding : findings) {
        finding.message.insert(
            0, size == Trial::Size::kSmall ? "On the GPU: " : "On the GPU, with larger arrays: ");
      }
      verdict.timing = Timing{gpu_->name(), gpu_->kernelMs(), trial.bytes()};
    }
    on_gpu_ = findings.empty();
    verdict.findings.insert(verdict.findings.end(), findings.begin(), findings.end());
  }

  unsigned seed_ = std::random_device()();
  Submission submission_;
  EmulatedDevice emulator_;
  std::unique_ptr<GpuDevice> gpu_;  ///< Another thread's, until `gpu_errors_` is ready.
  std::future<std::vector<Finding>> gpu_errors_;
  bool on_gpu_ = false;
};

}  // namespace

void serveParent(const char* folder) {
  // It ends by removing the folder and its process group, so both must be its own.
  struct stat channel {};
  const bool invited = fstat(kChannel, &channel) == 0 && S_ISSOCK(channel.st_mode) &&
                       getpgrp() == getpid() &&
                       std::filesystem::path(folder).filename().string().starts_with(kFolderPrefix);
  if (!invited) std::exit(2);
  fcntl(kChannel, F_SETFD, FD_CLOEXEC);
  limitProcess();
  prepareForCompilers(folder);
  std::thread watchdog(endWithParent, folder);
  Server server;
  while (const std::optional<Message> message = receive(kChannel)) {
    Answer answer;
    try {
      answer = server.answer(decodeQuestion(*message));
    } catch (const std::bad_alloc&) {
      answer.verdict.findings = {
          {Finding::Kind::kCrash, 0, "The run needed more than 2 GiB of memory."}};
    } catch (const std::exception& error) {
      answer.failure = error.what();
    }
    send(kChannel, encode(answer));
  }
  watchdog.join();
  std::abort();
}

}  // namespace metamarch::lab
