// Particles or a volume, of one frame or many, as the window cuts and shows them.
#pragma once

#include <future>
#include <memory>

#include "app/common/histogram.hpp"
#include "app/common/input.hpp"
#include "app/viewer/model/maths.hpp"

namespace metamarch::viewer {

struct Cut {
  Box clip = kUnitBox;      ///< As shares of the way across the data's grid.
  double radius_scale = 1;  ///< Of every particle.
  bool operator==(const Cut&) const = default;
};

/// The samples within the clipping box, as a volume of their own in the same place.
Volume crop(const Volume& volume, const Box& clip);

class DataSet {
 public:
  struct Frame {
    std::size_t index = 0;
    Cut cut;
    std::shared_ptr<const Source> whole;
    std::shared_ptr<const Source> shown;  ///< After the cut.
    Histogram histogram;                  ///< Of a whole volume.
  };

  DataSet(Input input, std::size_t index, const LoadedFrame& loaded);

  /// Works towards this frame and cut on another thread, and takes up whatever is ready. Throws
  /// Error, once, if a frame cannot be read.
  void update(std::size_t index, const Cut& cut);
  bool busy() const { return next_.valid(); }

  /// A function that makes any frame with this cut. It may be called from any one thread, and may
  /// outlive the data set.
  std::function<std::shared_ptr<const Source>(std::size_t)> frameMaker(const Cut& cut) const;

  const Frame& frame() const { return frame_; }
  const Input& input() const { return input_; }
  bool isVolume() const { return std::holds_alternative<Volume>(*frame_.whole); }
  /// What Cut::clip refers to: a volume's own grid, or one round the first particles shown.
  Grid grid() const { return isVolume() ? gridOf(*frame_.whole, {.level = 0}) : first_grid_; }

 private:
  Input input_;
  Grid first_grid_;
  Frame frame_;
  std::pair<std::size_t, Cut> last_begun_;
  std::future<Frame> next_;
};

}  // namespace metamarch::viewer
