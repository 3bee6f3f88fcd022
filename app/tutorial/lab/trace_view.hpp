// Pictures of what the threads did.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "app/lab/verdict.hpp"

namespace metamarch::tutorial {

class TraceView {
 public:
  /// It opens on what the first finding is about.
  explicit TraceView(std::shared_ptr<const lab::Verdict> verdict);

  /// Each returns the line that the mouse is pointing at in it, or 0.
  int drawMemory();
  int drawLanes();

 private:
  /// A lane of one of `requests_`.
  struct Toucher {
    int request = -1;
    int lane = 0;
  };

  const emulator::Trace& trace() const { return verdict_->trace; }
  const emulator::Request& request() const { return *requests_[request_]; }
  const emulator::Array& array() const { return trace().arrays[trace().sites[site_].array]; }

  int drawSiteChoice();
  void chooseSite(int site);
  void chooseRequest(int request);
  void drawArray();

  std::shared_ptr<const lab::Verdict> verdict_;
  int site_ = 0;
  std::vector<const emulator::Request*> requests_;  ///< Of that site.
  int request_ = 0;
  std::map<std::int64_t, Toucher> touchers_;  ///< By element: the first to touch it.
  std::vector<std::vector<emulator::Step>> warps_;
  int warp_ = 0;
};

/// Lines from a warp's lanes to the sectors, or the banks, that they ask for.
void drawRequest(const emulator::Request& request, const emulator::Array& array);

/// Whether a lane's part of a request lies outside the array.
bool isOutside(const emulator::Request& request, int lane, const emulator::Array& array);

}  // namespace metamarch::tutorial
