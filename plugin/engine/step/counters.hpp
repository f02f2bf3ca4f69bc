#pragma once

#include "engine/step/undo.hpp"
#include "expr/random.hpp"

namespace lamplighter::engine {

/// The two things that move on whenever they are read: sequence numbers, and the random generator.
class Counters {
 public:
  struct Saved {
    Sequence sequence = 0;
    expr::Random random;
  };

  Counters(UndoLog& undo, std::uint64_t seed) : saved_{undo, {.random = {seed}}} {}

  Sequence next() { return ++saved_.edit().sequence; }
  [[nodiscard]] Sequence latest() const { return saved_->sequence; }
  expr::Random& random() { return saved_.edit().random; }

  [[nodiscard]] const Saved& saved() const { return *saved_; }
  void restore(const Saved& saved) { saved_.edit() = saved; }

 private:
  Undoable<Saved> saved_;
};

}  // namespace lamplighter::engine
