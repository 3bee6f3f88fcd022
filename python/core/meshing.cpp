// Meshing a source that is in memory or in a file, and the gradient of that.
#include <list>
#include <mutex>

#include "metamarch/gradient.hpp"
#include "python/core/array_output.hpp"
#include "python/core/records.hpp"
#include "python/core/sources.hpp"

namespace metamarch::python {
namespace {

/// A mesher that has been used before, and so has its working memory.
struct WarmMesher {
  MesherOptions options;
  int device;
  Mesher mesher;
  std::array<int, 3> last_dims{};  ///< Of its last volume, or zeros.
  MeshSize last_size{};
};

/// The meshers that no thread is using.
class IdleMeshers {
 public:
  /// It is never destroyed: when the process ends, CUDA may have gone first.
  static IdleMeshers& instance() {
    static auto* const meshers = new IdleMeshers;
    return *meshers;
  }

  /// Calls work(mesher). If that throws, perhaps for lack of memory, the mesher is given up.
  template <class Work>
  void lend(const MesherOptions& options, int device, const Work& work) {
    std::list<WarmMesher> lent;
    {
      const std::lock_guard lock(mutex_);
      const auto found = std::ranges::find_if(idle_, [&](const WarmMesher& each) {
        return each.options == options && each.device == device;
      });
      if (found != idle_.end()) lent.splice(lent.end(), idle_, found);
    }
    if (lent.empty()) lent.push_back({options, device, Mesher(options)});
    work(lent.front());
    const std::lock_guard lock(mutex_);
    idle_.splice(idle_.begin(), lent);
  }

  void clear() {
    const std::lock_guard lock(mutex_);
    idle_.clear();
  }

 private:
  std::mutex mutex_;
  std::list<WarmMesher> idle_;
};

CUstream_st* toStream(std::uintptr_t handle) {
  return reinterpret_cast<CUstream_st*>(handle);  // NOLINT(performance-no-int-to-ptr)
}

MesherOptions mesherFor(const Given& given, const LoadedFrame& frame, MesherOptions options) {
  if (options.backend != Backend::kAuto) return options;
  options.backend = given.device >= 0
                        ? Backend::kCuda
                        : chooseBackend(frame.source, frame.options, 1, options.threads).value;
  return options;
}

nb::dict meshSource(const Given& given, const nb::dict& keywords, nb::handle kind,
                    std::uintptr_t stream, bool edges) {
  const Request request = parseRequest(keywords, given.subject);
  const bool guesses = given.device >= 0 && nb::cast<bool>(kind.attr("can_shrink"));
  ArrayOutput output(kind, given.device >= 0 ? Memory::kDevice : Memory::kHost);
  Opened opened;
  LoadedFrame& frame = opened.frame;
  MeshInfo info;
  const auto mesh_with = [&](WarmMesher& warm, const Progress& progress) {
    const auto* volume = std::get_if<Volume>(&frame.source);
    const std::array<int, 3> dims = volume != nullptr ? volume->dims : std::array<int, 3>{};
    output.expect(frame.source, frame.options,
                  guesses && dims == warm.last_dims ? warm.last_size : MeshSize{});
    info = warm.mesher.mesh(frame.source, frame.options, output, {progress, toStream(stream)});
    warm.last_dims = dims;
    warm.last_size = {info.vertices, info.triangles};
  };
  interruptibly([&](const Progress& progress) {
    given.onItsDevice([&] {
      opened = openSource(given, request, toStream(stream), progress);
      frame.options.normals = request.normals;
      frame.options.edges = edges;
      IdleMeshers::instance().lend(mesherFor(given, frame, request.mesher), given.device,
                                   [&](WarmMesher& warm) { mesh_with(warm, progress); });
    });
  });
  if (opened.unchecked) requireListedLabels(frame.options, info.parts);

  nb::dict record = output.toRecord(info);
  describeIn(record, info.origin, info.parts, info.method == Method::kDual);
  record["affine"] = info.grid.transform;
  if (opened.unchecked) return record;
  record["warnings"] = warningsOf(frame);
  record["chosen"] = toKeywords(frame.choices);
  record["units"] = toText(frame.units);
  if (std::holds_alternative<Scene>(frame.source)) record["scene"] = true;
  nb::list inputs;
  for (const std::filesystem::path& path : opened.paths)
    inputs.append(nb::bytes(std::filesystem::absolute(path).c_str()));
  record["inputs"] = inputs;
  return record;
}

void addSampleGradients(const Given& given, const nb::dict& keywords, const DenseArray& edges,
                        const DenseArray& position_gradients, const AnyArray& sums,
                        std::uintptr_t stream) {
  const Request request = parseRequest(keywords, kForArray);
  const Volume out = volumeOf(sums);
  const nb::gil_scoped_release no_gil;
  given.onItsDevice([&] {
    addGradient(placed(std::get<Volume>(given.source), request), asGiven(request),
                itemsOf<GridEdge>(edges), itemsOf<Vec3f>(position_gradients),
                {static_cast<float*>(const_cast<void*>(out.data)), stridesOf(out)},
                toStream(stream));
  });
}

}  // namespace

void bindMeshing(nb::module_& module) {
  module.def("mesh", meshSource);
  module.def("add_gradient", addSampleGradients);
  module.def(
      "release_memory", [] { IdleMeshers::instance().clear(); },
      nb::call_guard<nb::gil_scoped_release>());
  module.def("status", [](bool cuda) {
    const auto [available, description] = backendStatus(cuda ? Backend::kCuda : Backend::kCpu);
    return nb::make_tuple(available, toText(description));
  });
}

}  // namespace metamarch::python
