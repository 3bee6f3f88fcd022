// The elements that an edit applies to.
#pragma once

#include <algorithm>
#include <set>

#include "app/viewer/model/tree.hpp"

namespace metamarch::viewer {

class Selection {
 public:
  Selection() = default;
  explicit Selection(const Path& path) { add(path); }

  bool empty() const { return paths_.empty(); }
  std::size_t size() const { return paths_.size(); }
  /// In the order of the list.
  const std::set<Path>& paths() const { return paths_; }
  /// The one that was chosen last, or {}.
  const Path& active() const { return active_; }
  bool contains(const Path& path) const { return paths_.contains(path); }

  /// The outermost selected element that is `path` or holds it, or {}.
  Path covering(const Path& path) const {
    Path outer;
    for (const int index : path) {
      outer.push_back(index);
      if (contains(outer)) return outer;
    }
    return {};
  }

  /// Whether `path`, or anything within it, is selected.
  bool reaches(const Path& path) const {
    const auto next = paths_.lower_bound(path);
    return next != paths_.end() && isWithin(*next, path);
  }

  /// Those that are not within another, and so would not move with it.
  std::vector<Path> roots() const {
    std::vector<Path> roots;
    for (const Path& path : paths_) {
      if (roots.empty() || !isWithin(path, roots.back())) roots.push_back(path);
    }
    return roots;
  }

  void add(const Path& path) { paths_.insert(active_ = path); }

  void toggle(const Path& path) {
    if (paths_.erase(path) == 0) return add(path);
    if (path == active_) active_ = empty() ? Path() : *paths_.rbegin();
  }

  /// Forgets those that the scene no longer has.
  void keepThoseIn(const Scene& scene) {
    std::erase_if(paths_, [&](const Path& path) { return find(scene, path) == nullptr; });
    if (!contains(active_)) active_ = empty() ? Path() : *paths_.rbegin();
  }

  int point = 0;  ///< If the active element is a curve: the point that its fields show.

 private:
  std::set<Path> paths_;
  Path active_;
};

}  // namespace metamarch::viewer
