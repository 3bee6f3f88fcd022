// metamarch bench: times the standard cases, or one input.
#include <algorithm>
#include <cstdio>

#include "app/bench/measure.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "app/cli/json.hpp"
#include "app/cli/shared_options.hpp"

namespace metamarch {
namespace {

class BenchCommand final : public Command {
 public:
  std::vector<Option> options() override {
    std::vector<std::string> names;
    for (const bench::Case& known : cases_) names.push_back(known.name);
    std::string help = "Run one case:";
    for (const std::string& name : names) help += " " + name;
    const Option choose_case{"--case", "NAME", help, [this, names](const std::string& name) {
                               chosen_ = {cases_[parseWordArgument(name, names)]};
                             }};
    return joinOptions(
        {{choose_case},
         inputOptions(input_, false),
         backendOptions(mesher_),
         {flagOption("--host-memory", "Include the copies to and from the GPU", host_memory_),
          jsonOption(json_)}});
  }

  void run() override {
    if (!input_.name.empty() && !chosen_.empty())
      throw UsageError("give --case or INPUT, not both");
    mesher_.backend = resolveBackend(mesher_.backend);
    bench::Bench bench(mesher_, host_memory_);
    const std::string device = backendStatus(mesher_.backend).description;

    if (input_.name.empty()) {
      printHeading(device);
      for (const bench::Case& each : chosen_.empty() ? cases_ : chosen_) {
        const std::optional<int> asked = input_.options.samples;
        for (const int samples : asked ? std::vector{*asked} : each.samples) {
          report(each.name, bench, bench.measure(withOptions(each.make(samples))));
        }
      }
    } else {
      LoadedFrame frame = Input(input_.name, input_.options).load(input_.frame);
      printRemarks(frame);
      printHeading(device);
      report(input_.name, bench, bench.measure({std::move(frame.source), frame.options}));
    }
    if (json_) printJson({{"device", device}, {"results", results_}});
  }

 private:
  bench::Workload withOptions(bench::Workload workload) const {
    const InputOptions& asked = input_.options;
    if (asked.level) workload.options.level = asked.level;
    if (auto* particles = std::get_if<Particles>(&workload.source)) {
      particles->radius = asked.radius.value_or(particles->radius);
    }
    workload.options.inside = asked.inside.value_or(workload.options.inside);
    workload.options.open |= asked.open;
    workload.options.time = asked.time;
    return workload;
  }

  void printHeading(const std::string& device) const {
    if (json_) return;
    std::printf("%s\n\n%-14s %7s %10s %10s %9s %8s  %8s %8s %8s %8s %8s\n", device.c_str(), "case",
                "samples", "vertices", "triangles", "median ms", "floor ms", "field", "classify",
                "scan", "generate", "work MiB");
  }

  void report(const std::string& name, const bench::Bench& bench,
              const bench::Measurement& result) {
    const MeshInfo& info = result.info;
    const StageTimes& stages = info.stage_ms;
    const int samples = std::ranges::max(info.grid.dims);
    const bool on_gpu = mesher_.backend == Backend::kCuda;
    results_.push_back(Json::object({{"case", name},
                                     {"samples", samples},
                                     {"backend", backendName(mesher_.backend)},
                                     {"threads", bench.threads()},
                                     {"median_ms", result.median_ms},
                                     {"floor_ms", result.floor_ms},
                                     {"vertices", info.vertices},
                                     {"triangles", info.triangles},
                                     {"stage_ms", Json::object({{"field", stages.field},
                                                                {"classify", stages.classify},
                                                                {"scan", stages.scan},
                                                                {"generate", stages.generate}})},
                                     {"working_bytes", info.working_bytes},
                                     {"gpu_bytes", on_gpu ? Json(result.gpu_bytes) : Json()}}));
    if (json_) return;

    std::printf("%-14s %7d %10zu %10zu %9.3f ", printable(name).c_str(), samples, info.vertices,
                info.triangles, result.median_ms);
    if (result.floor_ms) {
      std::printf("%8.3f", *result.floor_ms);
    } else {
      std::printf("%8s", "-");
    }
    std::printf("  %8.3f %8.3f %8.3f %8.3f %8.1f\n", stages.field, stages.classify, stages.scan,
                stages.generate, static_cast<double>(info.working_bytes) / (1 << 20));
    std::fflush(stdout);
  }

  std::vector<bench::Case> cases_ = bench::standardCases();
  std::vector<bench::Case> chosen_;
  InputArguments input_;
  MesherOptions mesher_;
  bool host_memory_ = false;
  bool json_ = false;
  std::vector<Json> results_;
};

}  // namespace

std::unique_ptr<Command> makeBenchCommand() {
  return std::make_unique<BenchCommand>();
}

}  // namespace metamarch
