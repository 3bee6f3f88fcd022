#include "app/viewer/model/data_set.hpp"

#include "app/viewer/model/background.hpp"

namespace metamarch::viewer {
namespace {

using Frame = DataSet::Frame;

void addLabels(Frame& frame) {
  const auto* volume = std::get_if<Volume>(frame.whole.get());
  if (volume == nullptr || frame.labels) return;
  frame.labels =
      std::make_shared<const std::vector<LabelCount>>(countLabels(*volume, frame.segments));
}

Frame frameOf(std::size_t index, const LoadedFrame& loaded, bool with_labels) {
  Frame frame{index, std::make_shared<const Source>(loaded.source), {}, loaded.segments, {}};
  if (with_labels) addLabels(frame);
  return frame;
}

Frame withHistogram(Frame frame) {
  if (const auto* volume = std::get_if<Volume>(frame.whole.get()))
    frame.histogram = histogramOf(*volume, 96);
  return frame;
}

}  // namespace

DataSet::DataSet(Input input, std::size_t index, const LoadedFrame& loaded)
    : input_(std::move(input)),
      attributes_(loaded.attributes),
      usual_cell_(gridOf(loaded.source, loaded.options).transform[0][0]),
      first_grid_(gridOf(loaded.source)),
      frame_(withHistogram(frameOf(index, loaded, loaded.options.labels.has_value()))),
      counts_labels_(loaded.options.labels.has_value()),
      last_begun_(index) {
  looks_labelled_ = isVolume() && !counts_labels_ && chooseLabels(std::get<Volume>(loaded.source));
}

void DataSet::update(std::size_t index) {
  if (finished(next_)) {
    frame_ = next_.get();
    if (counts_labels_) addLabels(frame_);  // They may have been asked for while it was read.
  }
  if (busy() || last_begun_ == index) return;
  last_begun_ = index;
  next_ = std::async(std::launch::async, [input = input_, index, with_labels = counts_labels_] {
    return withHistogram(frameOf(index, input.load(index), with_labels));
  });
}

void DataSet::countLabels() {
  addLabels(frame_);
  counts_labels_ = true;
}

std::function<Frame(std::size_t)> DataSet::frameReader() const {
  return [held = frame_, input = input_, with_labels = counts_labels_](std::size_t index) mutable {
    if (index != held.index) held = frameOf(index, input.load(index), with_labels);
    return held;
  };
}

Grid DataSet::grid(const Cut& cut) const {
  const auto* volume = std::get_if<Volume>(frame_.whole.get());
  if (volume == nullptr) return first_grid_;
  return {volume->dims, withGeometry(*volume, cut.spacing, cut.origin).transform};
}

}  // namespace metamarch::viewer
