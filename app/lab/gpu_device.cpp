#include "app/lab/gpu_device.hpp"

#include <cuda.h>
#include <cxxabi.h>
#include <dlfcn.h>

#include <algorithm>
#include <map>

#include "app/emulator/scheduler.hpp"
#include "app/lab/compile.hpp"
#include "cuda/runtime.hpp"
#include "metamarch/mesher.hpp"

namespace metamarch::lab {
namespace {

/// The runtime API of CUDA 12.0 cannot load a cubin. The driver can, but linking to it would keep
/// the program from starting on a machine that has none.
#define DRIVER(name) \
  reinterpret_cast<decltype(&(name))>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), #name))

void checkDriver(CUresult result, const char* action) {
  gpu::check(static_cast<cudaError_t>(result), action);  // The two number their errors alike.
}

/// A cubin has a section ".text.SYMBOL" for each kernel. The symbol spells out the parameters'
/// types, which the learner has some freedom in, so it has to be looked up.
std::string findSymbol(const std::string& cubin, std::string_view kernel) {
  constexpr std::string_view kSection = ".text.";
  for (std::size_t at = 0; (at = cubin.find(kSection, at)) != std::string::npos; ++at) {
    std::string symbol = cubin.c_str() + at + kSection.size();
    const std::unique_ptr<char, void (*)(void*)> demangled(
        abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
    std::string_view name = demangled ? demangled.get() : symbol.c_str();
    name = name.substr(0, name.rfind('('));
    if (name.substr(name.rfind(':') + 1) == kernel) return symbol;
  }
  throw Error(Error::Kind::kDevice, "nvcc left out the kernel " + std::string(kernel));
}

class CudaDevice final : public GpuDevice {
 public:
  explicit CudaDevice(std::string name) : name_(std::move(name)) {}

  std::string name() const override { return name_; }
  double kernelMs() const override { return kernel_ms_; }
  bool has(std::string_view kernel) const override { return kernels_.contains(kernel); }

  std::vector<Finding> load(const Submission& submission) override {
    int major = 0, minor = 0;
    gpu::check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0), "ask the GPU");
    gpu::check(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, 0), "ask the GPU");
    const GpuBuild build = compileForGpu(submission, 10 * major + minor);
    if (!build.errors.empty()) return build.errors;

    const std::string_view kernel = submission.exercise->kernel;
    CUmodule module = nullptr;
    gpu::check(cudaSetDevice(0), "start");
    checkDriver(DRIVER(cuModuleLoadData)(&module, build.cubin.data()), "load the kernel");
    checkDriver(DRIVER(cuModuleGetFunction)(&kernels_[kernel].function, module,
                                            findSymbol(build.cubin, kernel).c_str()),
                "find the kernel");
    kernels_[kernel].has_dynamic_shared = build.has_dynamic_shared;
    for (cudaEvent_t& event : events_) {
      if (event == nullptr) gpu::check(cudaEventCreate(&event), "make an event");
    }
    return {};
  }

  void* upload(const Array& array, const void* data) override {
    const std::size_t bytes = array.count * array.element_bytes;
    void* copy = nullptr;
    gpu::check(cudaMalloc(&copy, bytes), "allocate an array");
    buffers_.emplace_back(copy, cudaFree);
    gpu::check(cudaMemcpy(copy, data, bytes, cudaMemcpyHostToDevice), "copy to the GPU");
    return copy;
  }

  void download(void* to, const void* from, std::size_t bytes) override {
    gpu::check(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost), "copy from the GPU");
  }

  void clear() override { buffers_.clear(); }

  std::vector<Finding> launch(std::string_view kernel, Dim grid, Dim block,
                              std::span<std::uint64_t> arguments) override {
    std::vector<void*> pointers(arguments.size());
    std::ranges::transform(arguments, pointers.begin(), [](std::uint64_t& slot) { return &slot; });
    const auto [function, has_dynamic_shared] = kernels_.at(kernel);
    const unsigned shared_bytes = has_dynamic_shared ? kSharedBytesForThread * volumeOf(block) : 0;
    // An idle GPU would stamp the first event at once, and then wait for the launch to arrive. This
    // keeps it busy meanwhile, and also pushes the arrays out of its cache.
    for (int pass = 0; pass < 2; ++pass) {
      gpu::check(cudaMemsetAsync(filler_.reserve<char>(kFillerBytes), 0, kFillerBytes),
                 "time the kernel");
    }
    gpu::check(cudaEventRecord(events_[0]), "time the kernel");
    auto result =
        static_cast<cudaError_t>(launch_(function, grid.x, grid.y, grid.z, block.x, block.y,
                                         block.z, shared_bytes, nullptr, pointers.data(), nullptr));
    if (result == cudaSuccess) result = cudaEventRecord(events_[1]);
    if (result == cudaSuccess) result = cudaEventSynchronize(events_[1]);
    if (result == cudaSuccess) result = cudaEventElapsedTime(&kernel_ms_, events_[0], events_[1]);
    if (result == cudaSuccess) return {};
    return {{Finding::Kind::kCrash, 0,
             std::string("CUDA reports: ") + cudaGetErrorString(result) + '.'}};
  }

 private:
  struct Kernel {
    CUfunction function = nullptr;
    bool has_dynamic_shared = false;
  };

  static constexpr std::size_t kFillerBytes = 128 << 20;

  std::string name_;
  gpu::DeviceBuffer filler_;
  decltype(&cuLaunchKernel) launch_ = DRIVER(cuLaunchKernel);
  std::map<std::string_view, Kernel> kernels_;
  std::vector<std::shared_ptr<void>> buffers_;
  std::array<cudaEvent_t, 2> events_{};  ///< Like the kernels, they last as long as the process.
  float kernel_ms_ = 0;
};

#undef DRIVER

}  // namespace

std::unique_ptr<GpuDevice> GpuDevice::open() {
  const BackendStatus status = backendStatus(Backend::kCuda);
  if (!status.available) throw Error(Error::Kind::kDevice, status.description);
  return std::make_unique<CudaDevice>(status.description);
}

}  // namespace metamarch::lab
