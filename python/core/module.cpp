// metamarch._core: the library, as the package in python/metamarch calls it.
#include "python/core/binding.hpp"
#include "python/core/words.hpp"

namespace metamarch::python {
namespace {

PyObject* exceptionFor(Error::Kind kind) {
  // clang-format off
  switch (kind) {
    case Error::Kind::kInvalidInput: return PyExc_ValueError;
    case Error::Kind::kIo: return PyExc_OSError;
    case Error::Kind::kTooLarge: return PyExc_MemoryError;
    case Error::Kind::kDevice: break;
  }
  // clang-format on
  return PyExc_RuntimeError;
}

void translate(const std::exception_ptr& thrown, void*) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::str message = toText(withKeywords(error.what(), error.remedies()));
    PyErr_SetObject(exceptionFor(error.kind()), message.ptr());
  } catch (const Cancelled&) {
    // A signal handler's exception is already set.
  }
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param)
NB_MODULE(_core, module) {
  nb::set_leak_warnings(false);  // Other libraries keep our objects past the interpreter's end.
  nb::register_exception_translator(translate);
  module.attr("version") = METAMARCH_VERSION;
  bindArrays(module);
  bindSources(module);
  bindMeshing(module);
  bindTiles(module);
  bindFinishing(module);
  bindCellRanges(module);
}

}  // namespace metamarch::python
