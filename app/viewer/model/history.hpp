// Undo and redo, by keeping whole values. Nothing that edits needs to know of it.
#pragma once

#include <cstddef>
#include <deque>

namespace metamarch::viewer {

template <typename Value>
class History {
 public:
  explicit History(const Value& first) : steps_{first} {}

  /// Makes a step of the value if it has changed, and forgets the oldest steps beyond `limit`.
  bool record(const Value& value, std::size_t limit) {
    if (value == steps_[now_]) return false;
    steps_.erase(steps_.begin() + now_ + 1, steps_.end());
    steps_.push_back(value);
    while (steps_.size() > limit) steps_.pop_front();
    now_ = steps_.size() - 1;
    return true;
  }

  const Value& current() const { return steps_[now_]; }
  bool canUndo() const { return now_ > 0; }
  bool canRedo() const { return now_ + 1 < steps_.size(); }
  const Value& undo() { return steps_[now_ -= canUndo()]; }
  const Value& redo() { return steps_[now_ += canRedo()]; }

 private:
  std::deque<Value> steps_;
  std::size_t now_ = 0;
};

}  // namespace metamarch::viewer
