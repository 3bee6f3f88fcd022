#include "app/lab/run.hpp"

#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstring>

#include "app/lab/child.hpp"
#include "base/stopwatch.hpp"
#include "base/system_error.hpp"

namespace metamarch::lab {
namespace {

/// The emulator stops a kernel itself, and sooner. This is for a compiler or a GPU that hangs.
constexpr int kPatienceSeconds = 30;

constexpr int kExportSamples = 192;

struct OutOfPatience {};

Answer failedAnswer(Finding::Kind kind, std::string message) {
  Answer answer;
  answer.verdict.findings = {{kind, 0, std::move(message)}};
  return answer;
}

}  // namespace

Run::Child::Child() {
  const char* temporary = std::getenv("TMPDIR");
  std::string name =
      std::filesystem::absolute(temporary != nullptr && *temporary != 0 ? temporary : "/tmp") /
      (std::string(kFolderPrefix) + "XXXXXX");
  if (mkdtemp(name.data()) == nullptr) failSystem(name, "make a temporary folder");
  folder_ = name;
}

Run::Child::~Child() {
  stop();
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

void Run::Child::start() {
  std::array ends{-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  socket_.emplace(ends[0]);
  const Descriptor theirs(ends[1]);
  const auto process =
      spawn({"/proc/self/exe", std::string(kChildArgument), folder_}, output_, theirs);
  if (!process) throw Error(Error::Kind::kIo, "the lab needs /proc, to start its child process");
  process_ = *process;
}

std::string Run::Child::stop() {
  if (process_ == 0) return "";
  kill(-process_, SIGKILL);
  int status = 0;
  waitpid(std::exchange(process_, 0), &status, 0);
  const std::string last_words = output_.contents().substr(0, 2000);
  return (WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                              : "exit status " + std::to_string(WEXITSTATUS(status))) +
         (last_words.empty() ? "" : "; " + last_words);
}

Run::Run(const Submission& submission, Backend backend, std::function<bool()> cancelled)
    : cancelled_(std::move(cancelled)) {
  child_.start();
  verdict_ = ask({.submissions = {submission}, .backend = backend}).verdict;
}

Answer Run::ask(const Question& question) {
  const Stopwatch watch;
  const auto waiting = [&] {
    if (cancelled_()) throw Cancelled();
    if (watch.milliseconds() > 1000 * kPatienceSeconds) throw OutOfPatience();
  };
  try {
    send(child_.socket(), encode(question));
    const std::optional<Message> message = receive(child_.socket(), waiting);
    if (!message) {
      return failedAnswer(Finding::Kind::kCrash,
                          "The run ended with no result (" + child_.stop() + ").");
    }
    Answer answer = decodeAnswer(*message);
    if (!answer.failure.empty()) throw Error(Error::Kind::kIo, answer.failure);
    return answer;
  } catch (const OutOfPatience&) {
    child_.stop();
    return failedAnswer(Finding::Kind::kTimeout, "Compiling and running were stopped after " +
                                                     std::to_string(kPatienceSeconds) +
                                                     " seconds.");
  }
}

void Run::prepareFrames(std::vector<Submission> others) {
  ask({Question::Kind::kPrepare, std::move(others)});
}

std::vector<float> Run::frameAt(double time, int samples) {
  Answer answer = ask({.kind = Question::Kind::kFrame, .time = time, .samples = samples});
  if (answer.verdict.passed()) return std::move(answer.numbers);
  throw Error(Error::Kind::kInvalidInput, answer.verdict.findings[0].message);
}

Mesh Run::metaballsAt(double time, int samples) {
  const std::vector<float> numbers = frameAt(time, samples);
  Mesh mesh;
  for (const float* p = numbers.data(); p + 9 <= numbers.data() + numbers.size(); p += 9) {
    const auto side = [&](int corner, int axis) { return p[3 * corner + axis % 3] - p[axis % 3]; };
    const auto across = [&](int axis) {
      return side(1, axis + 1) * side(2, axis + 2) - side(1, axis + 2) * side(2, axis + 1);
    };
    const float length = std::hypot(across(0), across(1), across(2));
    // A triangle that was never written is NaN, and leaves a hole.
    if (!(length > 0) || !std::all_of(p, p + 9, [](float x) { return std::abs(x) < 100; }))
      continue;
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    mesh.triangles.push_back({first, first + 1, first + 2});
    for (int k = 0; k < 9; k += 3) {
      mesh.positions.push_back({p[k], p[k + 1], p[k + 2]});
      mesh.normals.push_back({across(0) / length, across(1) / length, across(2) / length});
    }
  }
  return mesh;
}

Volume Run::densityAt(double time, int samples) {
  const auto values = std::make_shared<const std::vector<float>>(frameAt(time, samples));
  const double cell = 2.0 / (samples - 1);
  return {.data = values->data(),
          .dims = {samples, samples, samples},
          .transform = {{{cell, 0, 0, -1}, {0, cell, 0, -1}, {0, 0, cell, -1}}},
          .owner = values};
}

ExportResult Run::exportDensity(double time, const std::filesystem::path& path) {
  return exportMesh(densityAt(time, kExportSamples), {.level = kDensityLevel}, path,
                    {.up = UpAxis::kY});
}

}  // namespace metamarch::lab
