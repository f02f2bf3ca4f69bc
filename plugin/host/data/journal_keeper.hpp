#pragma once

#include <chrono>

#include "engine/view.hpp"
#include "host/data/saver.hpp"
#include "store/journal/writer.hpp"
#include "store/why/why.hpp"

namespace lamplighter::host {

/// Takes the journal to the store. Its entries go with each commit of the state, so the two always agree
/// and cost one sync between them.
class JournalKeeper {
 public:
  JournalKeeper(Saver& saver, engine::Engine& engine, store::Recorder& recorder);

  [[nodiscard]] bool has_unwritten() const { return recorder_.has_pages() || recorder_.unwritten_stories() > 0; }
  /// After each step.
  void write_if_large();
  /// Has the next commit take all that there is.
  void take_all_next() { told_at_ = {}; }
  void ask(const store::Question& question, std::function<void(const std::vector<store::Story>&)> done,
           const engine::OnProblem& failed);

 private:
  using Clock = std::chrono::steady_clock;

  /// What is to be written beside a commit of the state.
  Saver::Job take();

  Saver& saver_;
  engine::Engine& engine_;
  store::Recorder& recorder_;
  /// The saver's jobs share it.
  std::shared_ptr<store::JournalWriter> writer_ = std::make_shared<store::JournalWriter>();
  Clock::time_point told_at_;
  engine::Millis pruned_at_ = 0;
  std::size_t bytes_since_pruning_ = 0;
};

}  // namespace lamplighter::host
