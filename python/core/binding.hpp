// What every file of the module shares.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "base/stopwatch.hpp"
#include "metamarch/error.hpp"
#include "metamarch/types.hpp"

namespace metamarch::python {

namespace nb = nanobind;

// Each adds its functions to the module. python/metamarch/_core.pyi lists them.
void bindArrays(nb::module_& module);
void bindCellRanges(nb::module_& module);
void bindFinishing(nb::module_& module);
void bindMeshing(nb::module_& module);
void bindSources(nb::module_& module);
void bindTiles(nb::module_& module);

/// Calls work(progress) without the GIL. The progress runs Python's signal handlers now and then,
/// and if one raises, as Ctrl-C's does, it cancels the work and leaves that exception set.
template <class Work>
auto interruptibly(const Work& work) {
  constexpr double kMillisecondsBetweenChecks = 50;
  Stopwatch since_check;
  const Progress progress = [&since_check](double) {
    if (since_check.milliseconds() < kMillisecondsBetweenChecks) return;
    const nb::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw Cancelled();
    since_check = {};
  };
  const nb::gil_scoped_release no_gil;
  return work(progress);
}

}  // namespace metamarch::python
