#include "python/core/arrays.hpp"

#include <algorithm>

#include "plan/device.hpp"

namespace metamarch::python {
namespace {

struct TypeCode {
  SampleType type;
  nb::dlpack::dtype code;
};

constexpr nb::dlpack::dtype halfOfKind(nb::dlpack::dtype_code kind) {
  return {static_cast<std::uint8_t>(kind), 16, 1};
}

constexpr TypeCode kTypeCodes[] = {
    {SampleType::kFloat32, nb::dtype<float>()},
    {SampleType::kFloat64, nb::dtype<double>()},
    {SampleType::kFloat16, halfOfKind(nb::dlpack::dtype_code::Float)},
    {SampleType::kBfloat16, halfOfKind(nb::dlpack::dtype_code::Bfloat)},
    {SampleType::kUint8, nb::dtype<std::uint8_t>()},
    {SampleType::kUint8, nb::dtype<bool>()},
    {SampleType::kInt8, nb::dtype<std::int8_t>()},
    {SampleType::kUint16, nb::dtype<std::uint16_t>()},
    {SampleType::kInt16, nb::dtype<std::int16_t>()},
    {SampleType::kUint32, nb::dtype<std::uint32_t>()},
    {SampleType::kInt32, nb::dtype<std::int32_t>()},
    {SampleType::kUint64, nb::dtype<std::uint64_t>()},
    {SampleType::kInt64, nb::dtype<std::int64_t>()},
};

/// For a library that cannot give memory to write to: an array that it can adopt, and its address.
nb::tuple deviceArray(const std::vector<std::size_t>& shape, std::string_view type, int device) {
  const TypeCode* found = std::ranges::find(
      kTypeCodes, type, [](const TypeCode& each) { return sampleTypeName(each.type); });
  if (found == std::end(kTypeCodes)) throw nb::value_error("there is no such type");
  std::size_t bytes = sizeOf(found->type);
  for (const std::size_t size : shape) bytes *= size;
  std::shared_ptr<void> memory;
  gpu::runOnDevice(device, [&] { memory = gpu::allocateBytes(std::max<std::size_t>(bytes, 1)); });
  void* data = memory.get();
  return nb::make_tuple(
      nb::ndarray<nb::array_api>(data, shape.size(), shape.data(), keeping(std::move(memory)),
                                 nullptr, found->code, nb::device::cuda::value, device),
      reinterpret_cast<std::uintptr_t>(data));
}

}  // namespace

Memory memoryOf(const AnyArray& array) {
  switch (array.device_type()) {
    case nb::device::cpu::value:
    case nb::device::cuda_host::value:
      return Memory::kHost;
    case nb::device::cuda::value:
    case nb::device::cuda_managed::value:
      return Memory::kDevice;
    default:
      throw nb::type_error("the array must be on the CPU or on a CUDA GPU");
  }
}

Volume volumeOf(const AnyArray& array) {
  const TypeCode* found = std::ranges::find(kTypeCodes, array.dtype(), &TypeCode::code);
  if (found == std::end(kTypeCodes))
    throw nb::type_error("samples must be booleans, integers, or floats of 16 to 64 bits");
  if (array.ndim() != 3) throw nb::value_error("a volume must have 3 axes");
  Volume volume{.data = array.data(), .type = found->type, .memory = memoryOf(array)};
  Strides& strides = volume.strides.emplace();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    volume.dims[axis] = static_cast<int>(std::min<std::size_t>(array.shape(axis), INT32_MAX));
    // CuPy divides a negative stride by the item's size without its sign. Bytes wrap round to it.
    const auto bytes = static_cast<std::uint64_t>(array.stride(axis)) * array.itemsize();
    strides[axis] = static_cast<std::int64_t>(bytes) / static_cast<std::int64_t>(array.itemsize());
  }
  return volume;
}

nb::object toNumpy(const Volume& volume) {
  const auto [x, y, z] = stridesOf(volume);
  const auto size = [&](int axis) { return static_cast<std::size_t>(volume.dims[axis]); };
  return nb::ndarray<nb::numpy>(const_cast<void*>(volume.data), {size(0), size(1), size(2)},
                                keeping(volume.owner), {x, y, z},
                                std::ranges::find(kTypeCodes, volume.type, &TypeCode::type)->code)
      .cast();
}

void bindArrays(nb::module_& module) {
  module.def("device_array", deviceArray);
}

}  // namespace metamarch::python
