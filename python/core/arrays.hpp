// Arrays of any library, which come by DLPack or the buffer protocol and are never copied here.
#pragma once

#include <span>

#include "metamarch/source.hpp"
#include "python/core/binding.hpp"

namespace metamarch::python {

using AnyArray = nb::ndarray<nb::ro>;
using DenseArray = nb::ndarray<nb::ro, nb::c_contig>;

/// Raises TypeError for a device that is neither the CPU nor a CUDA GPU.
Memory memoryOf(const AnyArray& array);

/// A view of a 3D array, with axis 0 as x. It has no owner.
Volume volumeOf(const AnyArray& array);

/// The array's bytes as items. The package has given it the right type.
template <class Item>
std::span<const Item> itemsOf(const DenseArray& array) {
  if (!array.is_valid()) return {};
  return {static_cast<const Item*>(array.data()), array.nbytes() / sizeof(Item)};
}

/// A capsule that keeps `holder` until Python lets go of it.
template <class Holder>
nb::capsule keeping(Holder holder) {
  return {new Holder(std::move(holder)),
          [](void* held) noexcept { delete static_cast<Holder*>(held); }};
}

template <class Number, class Item>
inline constexpr std::size_t kNumbersIn = sizeof(Item[1]) / sizeof(Number);

/// Hands the items over to NumPy, as rows of numbers. Rows of one number make a 1D array.
template <class Number, class Item>
nb::object toNumpy(std::vector<Item> items, std::size_t columns = kNumbersIn<Number, Item>) {
  const std::size_t shape[] = {items.size() * kNumbersIn<Number, Item> / columns, columns};
  items.reserve(1);  // NumPy takes a null pointer for a request to allocate.
  void* data = items.data();
  return nb::ndarray<nb::numpy, Number>(data, columns == 1 ? 1 : 2, shape,
                                        keeping(std::move(items)))
      .cast();
}

/// Likewise for a volume that has an owner.
nb::object toNumpy(const Volume& volume);

}  // namespace metamarch::python
