// Particles or a volume, of one frame or many, which are read on another thread.
#pragma once

#include <future>
#include <memory>

#include "app/viewer/model/cut.hpp"
#include "metamarch/input.hpp"

namespace metamarch::viewer {

class DataSet {
 public:
  struct Frame {
    std::size_t index = 0;
    std::shared_ptr<const Source> whole;
    Histogram histogram;  ///< Of a volume.
    std::vector<Segment> segments;
    std::shared_ptr<const std::vector<LabelCount>> labels;  ///< Null until countLabels is called.
  };

  DataSet(Input input, std::size_t index, const LoadedFrame& loaded);

  /// Works towards this frame, and takes up whatever is ready. Throws Error, once, if a frame
  /// cannot be read.
  void update(std::size_t index);
  bool busy() const { return next_.valid(); }

  /// Lists the labels of this frame, and of each one after. Throws Error if its values are not
  /// whole.
  void countLabels();
  /// Whether that has been done, or the volume looks like a label map.
  bool hasLabels() const { return counts_labels_ || looks_labelled_; }

  /// A function that gets any frame, without its histogram. It may be called from any one thread,
  /// and may outlive the data set.
  std::function<Frame(std::size_t)> frameReader() const;

  const Frame& frame() const { return frame_; }
  const Input& input() const { return input_; }
  bool isVolume() const { return std::holds_alternative<Volume>(*frame_.whole); }
  /// What Cut::clip refers to: a volume's own grid, or one round the first particles shown.
  Grid grid(const Cut& cut) const;
  /// Of particles: the arrays that they could carry, and the cell that they were opened with.
  const std::vector<std::string>& attributes() const { return attributes_; }
  double usualCell() const { return usual_cell_; }

 private:
  Input input_;
  std::vector<std::string> attributes_;
  double usual_cell_;
  Grid first_grid_;
  Frame frame_;
  bool looks_labelled_ = false;
  bool counts_labels_ = false;
  std::size_t last_begun_;
  std::future<Frame> next_;
};

}  // namespace metamarch::viewer
