#include "python/core/sources.hpp"

#include <chrono>
#include <future>
#include <thread>

#include "base/host_memory.hpp"
#include "plan/device.hpp"
#include "python/core/words.hpp"

namespace metamarch::python {
namespace {

/// Reading a file cannot be cancelled, so it gets a thread, which Ctrl-C leaves to finish alone.
/// `read` must therefore own all that it uses.
template <class Read>
auto readAside(Read read, const Progress& progress) {
  std::packaged_task<decltype(read())()> task(std::move(read));
  auto result = task.get_future();
  std::thread(std::move(task)).detach();
  while (result.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) progress(0);
  return result.get();
}

/// Makes copies of device memory in host memory, and owns them.
struct Downloads {
  CUstream_st* stream;
  std::shared_ptr<std::vector<std::shared_ptr<char>>> copies =
      std::make_shared<std::vector<std::shared_ptr<char>>>();

  const char* of(const void* from, std::size_t bytes) const {
    requireHostMemory(bytes, "looking at the array", "give the values that would be chosen");
    char* to = copies->emplace_back(allocateUninitialized(bytes)).get();
    if (bytes > 0) gpu::copyToHost(from, to, bytes, stream);
    return to;
  }

  template <class Item>
  void replace(std::span<const Item>& items) const {
    items = {reinterpret_cast<const Item*>(of(items.data(), items.size_bytes())), items.size()};
  }
};

/// All the memory from its lowest sample to its highest, so that the strides still hold.
Volume hostCopy(Volume volume, CUstream_st* stream) {
  const Strides strides = stridesOf(volume);
  const auto size = static_cast<std::ptrdiff_t>(sizeOf(volume.type));
  std::ptrdiff_t low = 0;
  std::ptrdiff_t high = size;
  for (int axis = 0; axis < 3; ++axis)
    (strides[axis] < 0 ? low : high) += strides[axis] * (volume.dims[axis] - 1) * size;
  const Downloads downloads{stream};
  volume.data = downloads.of(static_cast<const char*>(volume.data) + low, high - low) - low;
  volume.memory = Memory::kHost;
  volume.owner = downloads.copies;
  return volume;
}

Particles hostCopy(Particles particles, CUstream_st* stream) {
  const Downloads downloads{stream};
  downloads.replace(particles.positions);
  downloads.replace(particles.radii);
  downloads.replace(particles.colors);
  for (ParticleAttribute& attribute : particles.attributes) downloads.replace(attribute.values);
  particles.memory = Memory::kHost;
  particles.owner = downloads.copies;
  return particles;
}

/// The choices are made on the host, so data on a GPU is copied only if one is left to make.
Opened openOnDevice(Source source, const std::string& name, const Request& request,
                    CUstream_st* stream) {
  auto* particles = std::get_if<Particles>(&source);
  if (leavesNoChoice(source, request)) {
    if (particles != nullptr) particles->radius = request.input.radius.value_or(1);
    return {.frame = {.source = std::move(source), .options = asGiven(request)}, .unchecked = true};
  }
  if (particles != nullptr)
    return {Input(hostCopy(*particles, stream), name, request.input).load()};
  LoadedFrame frame = Input(hostCopy(std::get<Volume>(source), stream), name, request.input).load();
  frame.source = std::move(source);
  return {std::move(frame)};
}

void hold(Given& given, const AnyArray& array) {
  const int device = memoryOf(array) == Memory::kDevice ? array.device_id() : -1;
  if (!given.arrays.empty() && device != given.device)
    throw nb::value_error("the arrays must be on one device");
  given.device = device;
  given.arrays.push_back(array);
}

Given givenVolume(const AnyArray& array, bool is_bfloat16) {
  Volume volume = volumeOf(array);
  if (is_bfloat16 && volume.type == SampleType::kUint16) volume.type = SampleType::kBfloat16;
  gridOf(volume);  // Which checks it, before anything reads it.
  Given given{kForArray, "the array", std::move(volume)};
  hold(given, array);
  return given;
}

Given givenParticles(const DenseArray& points, const Vec3& origin, const DenseArray& radii,
                     const DenseArray& colors, const nb::dict& attributes) {
  Given given{kForParticles, "the particles"};
  Particles particles{.positions = itemsOf<Vec3f>(points),
                      .radii = itemsOf<float>(radii),
                      .colors = itemsOf<Color>(colors),
                      .origin = origin,
                      .memory = memoryOf(AnyArray(points))};
  for (const DenseArray* array : {&points, &radii, &colors}) {
    if (array->is_valid()) hold(given, AnyArray(*array));
  }
  for (const auto [name, values] : attributes) {
    const auto array = nb::cast<DenseArray>(values);
    hold(given, AnyArray(array));
    particles.attributes.push_back(
        {nb::cast<std::string>(name), array.ndim() == 1 ? 1 : 3, itemsOf<float>(array)});
  }
  given.source = std::move(particles);
  return given;
}

Given givenScene(std::string_view json) {
  std::vector<std::string> warnings;
  Given given{kForScene, "the scene", parseScene(json, &warnings)};
  given.warnings.assign(warnings.begin(), warnings.end());
  return given;
}

template <class Number, class Item>
nb::object copyToNumpy(std::span<const Item> items,
                       std::size_t columns = kNumbersIn<Number, Item>) {
  return toNumpy<Number>(std::vector<Item>(items.begin(), items.end()), columns);
}

void addContents(nb::dict& found, const Scene& scene) {
  found["scene"] = formatScene(scene);
}

void addContents(nb::dict& found, const Volume& volume) {
  found["values"] = toNumpy(volume);
  found["affine"] = volume.transform;
  found["scaling"] = nb::make_tuple(volume.value_scale, volume.value_offset);
}

void addContents(nb::dict& found, const Particles& particles) {
  found["points"] = copyToNumpy<float>(particles.positions);
  found["origin"] = particles.origin;
  if (!particles.radii.empty()) found["radii"] = copyToNumpy<float>(particles.radii);
  if (!particles.colors.empty()) found["colors"] = copyToNumpy<std::uint8_t>(particles.colors);
  nb::dict attributes;
  for (const auto& [name, components, values] : particles.attributes)
    attributes[toText(name)] = copyToNumpy<float>(values, components);
  found["attributes"] = attributes;
}

nb::dict readFile(const Given& given, const nb::dict& keywords) {
  const Request request = parseRequest(keywords, kForReading);
  const auto [frame, frames] = interruptibly([&](const Progress& progress) {
    const auto read = [name = given.name, request]() -> std::pair<FileFrame, std::size_t> {
      if (std::optional<Scene> scene = builtinScene(name)) return {{*scene}, 1};
      const InputFile file(name, request.input.read, {"all"});
      return {file.read(request.frame), file.frames()};
    };
    return readAside(read, progress);
  });
  nb::dict found;
  std::visit([&](const auto& source) { addContents(found, source); }, frame.source);
  found["units"] = toText(frame.units);
  found["frames"] = frames;
  found["warnings"] = toTexts({frame.warnings.begin(), frame.warnings.end()});
  return found;
}

}  // namespace

void Given::onItsDevice(const std::function<void()>& work) const {
  device < 0 ? work() : gpu::runOnDevice(device, work);
}

Opened openSource(const Given& given, const Request& request, CUstream_st* stream,
                  const Progress& progress) {
  if (given.subject == kForFile) {
    const auto read = [name = given.name, request] {
      const Input input(name, request.input);
      return Opened{input.load(request.frame), input.paths()};
    };
    return readAside(read, progress);
  }
  Source source = given.source;
  if (auto* volume = std::get_if<Volume>(&source)) *volume = placed(*volume, request);
  if (given.device >= 0) return openOnDevice(std::move(source), given.name, request, stream);
  LoadedFrame frame = Input(std::move(source), given.name, request.input).load(request.frame);
  frame.warnings.insert(frame.warnings.end(), given.warnings.begin(), given.warnings.end());
  if (const auto* scene = std::get_if<Scene>(&frame.source)) frame.units = scene->units;
  return {std::move(frame)};
}

void bindSources(nb::module_& module) {
  nb::class_<Given>(module, "Source")
      .def_static("volume", givenVolume)
      .def_static("particles", givenParticles, nb::arg(), nb::arg(), nb::arg().none(),
                  nb::arg().none(), nb::arg())
      .def_static("scene", givenScene)
      .def_static("file", [](const nb::bytes& path) {
        return Given{kForFile, std::string(path.c_str(), path.size())};
      });
  module.def("read", readFile);
}

}  // namespace metamarch::python
