#pragma once

#include "verify/search/calendar.hpp"
#include "verify/search/world.hpp"

namespace lamplighter::verify {

/// A world in real time, with the way that it has come and what one device has been told on it.
class Trial final : Witness {
 public:
  struct Order {
    Millis wall = 0;
    Value setting;
    /// The rule that gave it, and where; empty if none did.
    std::string rule = {};
    config::Place place = {};
    /// Its step in the path, and how many calls of the engine had gone before.
    std::size_t step = 0;
    std::size_t call = 0;
    bool is_guarded = false;
    /// A timer of its rule's own set it off.
    bool is_timed = false;
  };

  Trial(const Stage& stage, const Calendar& calendar, EntityId device);
  Trial(const Trial& other);
  Trial& operator=(const Trial&) = delete;
  ~Trial() = default;

  /// These throw expr::Error if the house never comes to rest.
  void make(const Move& move, Millis down = 0);
  void wait(Millis duration);
  /// Until the next timer, or edge of a time window; kNever if there is none.
  [[nodiscard]] Millis time_to_deadline() const;
  /// Waits from deadline to deadline for so long, unless `is_done` says so after one. Returns whether it got to the
  /// end.
  bool wait_unless(Millis duration, const std::function<bool()>& is_done);

  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] bool is_on() const { return world_.view().facts(device_).is_on(); }
  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] const std::vector<Order>& orders() const { return orders_; }
  /// The same for two trials that differ only in how much their deadlines have left.
  [[nodiscard]] std::uint64_t fingerprint();

 private:
  void note(const engine::HouseView& view, const engine::Outcome& outcome, const Value& setting, engine::NoteId note);
  void sees(const engine::HouseView& view, const engine::Outcome& outcome) override;

  const Calendar& calendar_;
  EntityId device_;
  Path path_;
  std::vector<Order> orders_;
  std::size_t calls_ = 0;
  World world_;
};

}  // namespace lamplighter::verify
