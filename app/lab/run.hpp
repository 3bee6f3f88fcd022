// One run of a learner's file, in a child process with limits on time and memory.
//
// That guards the program against mistakes. It is no sandbox: the file is native code, and may do
// whatever its user may.
#pragma once

#include <filesystem>
#include <functional>

#include "app/lab/protocol.hpp"
#include "metamarch/export.hpp"

namespace metamarch::lab {

/// The volume's inside is where the density is at least this.
inline constexpr double kDensityLevel = 0;

class Run {
 public:
  /// Checks the submission. Backend::kCpu keeps to the emulator. `cancelled` is asked all through
  /// every call, which throws Cancelled if it says so. Throws Error if the machine is at fault,
  /// as when it has no compiler.
  Run(const Submission& submission, Backend backend, std::function<bool()> cancelled);

  const Verdict& verdict() const { return verdict_; }

  /// Call it once before asking for frames. `others` are kernels for the mesher's other stages.
  void prepareFrames(std::vector<Submission> others);

  /// These throw Error if the code goes wrong. Both fill the cube from -1 to 1.
  Mesh metaballsAt(double time, int samples);
  Volume densityAt(double time, int samples);

  /// Meshes the density finely, and writes it in the format that the name asks for.
  ExportResult exportDensity(double time, const std::filesystem::path& path);

 private:
  /// A temporary folder and the child that works in it. Both go when it does.
  class Child {
   public:
    Child();
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child();

    void start();
    int socket() const { return *socket_; }
    /// Ends it and all that it started, and says how it had ended if it already had.
    std::string stop();

   private:
    std::filesystem::path folder_;
    Descriptor output_ = Descriptor::scratch();
    std::optional<Descriptor> socket_;
    pid_t process_ = 0;
  };

  /// If the child dies or takes too long, the answer's verdict says so.
  Answer ask(const Question& question);
  std::vector<float> frameAt(double time, int samples);

  std::function<bool()> cancelled_;
  Child child_;
  Verdict verdict_;
};

}  // namespace metamarch::lab
