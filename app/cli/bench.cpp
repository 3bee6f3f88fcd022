#include "app/cli/bench.hpp"

#include <algorithm>
#include <cstdio>

#include "app/bench/measure.hpp"
#include "app/cli/console.hpp"
#include "app/cli/json.hpp"
#include "app/cli/usage_error.hpp"
#include "app/cli/words.hpp"

namespace metamarch {
namespace {

bench::Workload withOptions(bench::Workload workload, const InputOptions& asked) {
  if (asked.level) workload.options.level = asked.level;
  if (auto* particles = std::get_if<Particles>(&workload.source)) {
    if (asked.surface && asked.surface != workload.options.surface) {
      workload.options.surface = *asked.surface;
      workload.options.smooth = asked.surface == ParticleSurface::kFluid ? kFluidSmoothing : 0;
      particles->radius = chooseRadius(*particles, *asked.surface).value;
    }
    workload.options.probe = asked.probe.value_or(workload.options.probe);
    particles->radius = asked.radius.value_or(particles->radius);
  }
  workload.options.inside = asked.inside.value_or(workload.options.inside);
  workload.options.open |= asked.open;
  workload.options.time = asked.time;
  if (asked.cell) workload.options.cell = asked.cell;
  workload.options.bounds = asked.bounds;
  if (asked.method) workload.options.method = asked.method;
  workload.options.smooth = asked.smooth.value_or(workload.options.smooth);
  workload.options.unknown = asked.unknown.value_or(workload.options.unknown);
  return workload;
}

void printHeading(const std::string& device) {
  std::printf("%s\n\n%-14s %7s %10s %10s %9s %8s  %8s %8s %8s %8s %8s %8s\n", device.c_str(),
              "case", "samples", "vertices", "triangles", "median ms", "floor ms", "field",
              "classify", "scan", "generate", "smooth", "work MiB");
}

void printRow(const std::string& name, const bench::Measurement& result) {
  const MeshInfo& info = result.info;
  const StageTimes& stages = info.stage_ms;
  const int samples = std::ranges::max(info.grid.dims);
  std::printf("%-14s %7d %10zu %10zu %9.3f ", printable(name).c_str(), samples, info.vertices,
              info.triangles, result.median_ms);
  if (result.floor_ms) {
    std::printf("%8.3f", *result.floor_ms);
  } else {
    std::printf("%8s", "-");
  }
  std::printf("  %8.3f %8.3f %8.3f %8.3f %8.3f %8.1f\n", stages.field, stages.classify, stages.scan,
              stages.generate, stages.smooth, static_cast<double>(info.working_bytes) / (1 << 20));
  std::fflush(stdout);
}

Json jsonOf(const std::string& name, const bench::Measurement& result, Backend backend,
            int threads) {
  const MeshInfo& info = result.info;
  const StageTimes& stages = info.stage_ms;
  return {{"case", name},
          {"samples", std::ranges::max(info.grid.dims)},
          {"backend", backendName(backend)},
          {"threads", threads},
          {"median_ms", result.median_ms},
          {"floor_ms", valueOrNull(result.floor_ms)},
          {"vertices", info.vertices},
          {"triangles", info.triangles},
          {"stage_ms",
           {{"field", stages.field},
            {"classify", stages.classify},
            {"scan", stages.scan},
            {"generate", stages.generate},
            {"smooth", stages.smooth}}},
          {"working_bytes", info.working_bytes},
          {"gpu_bytes", backend == Backend::kCuda ? Json(result.gpu_bytes) : Json()}};
}

}  // namespace

void runBench(const BenchArguments& arguments) {
  const InputArguments& input = arguments.input;
  if (!input.name.empty() && arguments.standard_case)
    throw UsageError("give --case or INPUT, not both");
  if (input.name.empty() && input.options.labels) throw UsageError("--labels needs an INPUT");
  MesherOptions mesher = arguments.mesher;
  mesher.backend = resolveBackend(mesher.backend);
  bench::Bench bench(mesher, arguments.host_memory);
  const std::string device = backendStatus(mesher.backend).description;
  Json results = Json::array();
  const auto measure = [&](const std::string& name, bench::Workload workload) {
    const bench::Measurement result = bench.measure(std::move(workload));
    results.push_back(jsonOf(name, result, mesher.backend, bench.threads()));
    if (!arguments.json) printRow(name, result);
  };

  if (input.name.empty()) {
    std::vector<bench::Case> cases = bench::standardCases();
    if (arguments.standard_case) cases = {cases[*arguments.standard_case]};
    if (!arguments.json) printHeading(device);
    for (const bench::Case& each : cases) {
      const std::optional<int> asked = input.options.samples;
      for (const int samples : asked ? std::vector{*asked} : each.samples) {
        measure(each.name, withOptions(each.make(samples), input.options));
      }
    }
  } else {
    LoadedFrame frame = Input(input.name, input.options).load(input.frame);
    printRemarks(arguments.input.name, frame);
    if (!arguments.json) printHeading(device);
    measure(input.name, {std::move(frame.source), frame.options});
  }
  if (arguments.json) printJson({{"device", device}, {"results", results}});
}

}  // namespace metamarch
