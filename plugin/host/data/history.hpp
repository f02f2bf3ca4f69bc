#pragma once

#include <limits>

#include "engine/view.hpp"
#include "host/data/saver.hpp"
#include "store/history.hpp"

namespace lamplighter::host {

/// Takes samples of the house's numbers, and keeps them until they are flushed.
class History {
 public:
  explicit History(Saver& saver) : saver_{saver} {}

  /// The engine has started, or has a new house.
  void attach(const engine::HouseView& view);
  void observe(const engine::HouseView& view, const engine::Outcome& outcome);
  /// The first sample is the value that was in force at the start of the range, if there was one.
  void read(const engine::SeriesQuery& query, engine::Millis now, const engine::OnSamples& done,
            const engine::OnProblem& failed);
  [[nodiscard]] bool has_unwritten() const { return !unwritten_.empty(); }
  /// Hands what it has to the saver.
  void flush();

 private:
  struct Series {
    std::string_view key;
    /// NaN before the first sample, so that one is taken whatever it is.
    std::optional<double> last = std::numeric_limits<double>::quiet_NaN();
    /// Its place in `unwritten_`, if it is known to have one.
    std::vector<engine::Sample>* samples = nullptr;
  };

  void sample(const engine::HouseView& view, engine::EntityId entity);

  Saver& saver_;
  /// For each of the house's entities.
  std::vector<std::vector<Series>> series_;
  std::size_t count_ = 0;
  store::Samples unwritten_;
  engine::Millis latest_ = 0;
  bool has_pruned_ = false;
};

}  // namespace lamplighter::host
