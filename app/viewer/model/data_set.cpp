#include "app/viewer/model/data_set.hpp"

#include "app/viewer/model/background.hpp"

namespace metamarch::viewer {
namespace {

DataSet::Frame frameOf(std::size_t index, const Source& source) {
  const auto* volume = std::get_if<Volume>(&source);
  return {index, std::make_shared<const Source>(source),
          volume != nullptr ? histogramOf(*volume, 96) : Histogram{}};
}

}  // namespace

DataSet::DataSet(Input input, std::size_t index, const LoadedFrame& loaded)
    : input_(std::move(input)),
      first_grid_(gridOf(loaded.source)),
      frame_(frameOf(index, loaded.source)),
      last_begun_(index) {}

void DataSet::update(std::size_t index) {
  if (finished(next_)) frame_ = next_.get();
  if (busy() || last_begun_ == index) return;
  last_begun_ = index;
  next_ = std::async(std::launch::async,
                     [input = input_, index] { return frameOf(index, input.load(index).source); });
}

std::function<std::shared_ptr<const Source>(std::size_t)> DataSet::frameReader() const {
  return [held = frame_.index, whole = frame_.whole, input = input_](std::size_t index) mutable {
    if (index != held) whole = std::make_shared<const Source>(input.load(index).source);
    held = index;
    return whole;
  };
}

Grid DataSet::grid(const Cut& cut) const {
  const auto* volume = std::get_if<Volume>(frame_.whole.get());
  if (volume == nullptr) return first_grid_;
  return {volume->dims, withGeometry(*volume, cut.spacing, cut.origin).transform};
}

}  // namespace metamarch::viewer
