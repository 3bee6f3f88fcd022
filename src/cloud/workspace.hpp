// The memory and the loops that a cloud's steps are written with, on any back end.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "cloud/processor.hpp"

namespace metamarch::cloud {

/// Items in the order of their keys.
struct Groups {
  KeyIndex index;
  const Index* starts;  ///< Each key's first item, and after them the end of the last.
  const Index* order;   ///< Each item's place before sorting.
};

class Workspace {
 public:
  explicit Workspace(Processor& processor) : processor_(processor) {}

  /// Takes back all the arrays. A job like the last one then allocates nothing.
  void restart() { used_ = 0; }

  /// The later stages report to this, which must last until another is given.
  void reportTo(const Progress& progress) { progress_ = &progress; }

  /// Says that this share of the work is done.
  void reach(double share);

  /// An array with no values in it, and room for one more item.
  template <class Item>
  Item* take(std::size_t count) {
    if (used_ == buffers_.size()) buffers_.push_back(processor_.makeBuffer());
    return static_cast<Item*>(buffers_[used_++]->reserve((count + 1) * sizeof(Item)));
  }

  template <class Item>
  const Item* upload(std::span<const Item> items) {
    Item* copy = take<Item>(items.size());
    if (!items.empty()) processor_.fromHost(items.data(), copy, items.size_bytes());
    return copy;
  }

  template <class Item>
  Item download(const Item* item) {
    Item copy{};
    processor_.toHost(item, &copy, sizeof(Item));
    return copy;
  }

  void forEach(const Stage& stage, std::size_t count);

  /// Turns counts into where each share starts, and returns their total.
  Tally scan(Tally* counts, std::size_t count);

  template <class Lister>
  struct Counted {
    Collect<Lister> stage;
    std::size_t lists;
    std::uint64_t items;
  };

  /// The first half of `collect`, for a caller that may not want so many items.
  template <class Lister>
  Counted<Lister> count(const Lister& lister, std::size_t lists) {
    const Collect<Lister> stage{lister, take<Tally>(lists), nullptr};
    forEach(stage, lists);
    return {stage, lists, scan(stage.firsts, lists).first};
  }

  template <class Lister>
  Counted<Lister> write(Counted<Lister> counted) {
    checkCount(counted.items);
    counted.stage.items = take<typename Lister::Item>(counted.items);
    forEach(counted.stage, counted.lists);
    return counted;
  }

  template <class Lister>
  Lists<typename Lister::Item> collect(const Lister& lister, std::size_t lists) {
    const Collect<Lister> stage = write(count(lister, lists)).stage;
    return {stage.firsts, stage.items};
  }

  /// Keys that equal `limit` are left out.
  Groups group(const Key* keys, std::size_t count, Key limit);

  Bins bin(const Binning& binning);

  /// Throws NoRoom if an Index cannot number so many.
  static void checkCount(std::uint64_t count);

  std::size_t bytes() const;

 private:
  Processor& processor_;
  std::vector<std::unique_ptr<sheet::Buffer>> buffers_;
  std::size_t used_ = 0;
  const Progress* progress_ = nullptr;
  double done_ = 0;
};

}  // namespace metamarch::cloud
