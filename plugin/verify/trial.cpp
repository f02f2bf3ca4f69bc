#include "verify/trial.hpp"

#include "expr/freeze.hpp"
#include "model/hash.hpp"
#include "verify/analysis/services.hpp"

namespace lamplighter::verify {
namespace {

/// A house that wakes more often than this in one wait is not left alone for long enough to tell.
constexpr int kMostWakes = 400;

}  // namespace

Trial::Trial(const Stage& stage, const Calendar& calendar, EntityId device)
    : calendar_{calendar},
      device_{device},
      path_{{calendar.usual_start(), {Move::Kind::begin}}},
      world_{stage, calendar.usual_start(), this} {}

Trial::Trial(const Trial& other)
    : Witness{other},
      calendar_{other.calendar_},
      device_{other.device_},
      path_{other.path_},
      orders_{other.orders_},
      calls_{other.calls_},
      world_{other.world_} {
  world_.set_witness(this);
}

void Trial::make(const Move& move, Millis down) {
  path_.push_back({world_.now().wall + down, move, down});
  world_.make(move, down);
}

void Trial::wait(Millis duration) {
  path_.push_back({world_.now().wall + duration, {}});
  world_.advance(duration);
}

Millis Trial::time_to_deadline() const {
  const auto [wall, steady, is_synchronised] = world_.now();
  const Millis edge = calendar_.next_window_edge(wall);
  const Millis timer = world_.next_timer().value_or(kNever);
  return std::max<Millis>(std::min(timer == kNever ? kNever : timer - steady, edge == kNever ? kNever : edge - wall),
                          1);
}

bool Trial::wait_unless(Millis duration, const std::function<bool()>& is_done) {
  const Millis end = world_.now().wall + duration;
  for (int wakes = 0; wakes < kMostWakes && !is_done(); ++wakes) {
    if (world_.now().wall == end) return true;
    wait(std::min(time_to_deadline(), end - world_.now().wall));
  }
  return false;
}

std::uint64_t Trial::fingerprint() {
  const Millis wall = world_.now().wall;
  const auto stretch =
      std::ranges::find_if(calendar_.stretches(), [&](const Calendar::Stretch& each) { return each.end > wall; });
  return config::combine(engine::Probe{world_.engine(), world_.stage().cone.scope}.fingerprint(),
                         stretch == calendar_.stretches().end() ? kNone : stretch->phase);
}

void Trial::note(const engine::HouseView& view, const engine::Outcome& outcome, const Value& setting,
                 engine::NoteId note) {
  Order order{.wall = view.now().wall,
              .setting = setting,
              .step = path_.size() - 1,
              .call = calls_,
              .is_guarded = view.is_guarded(device_, setting)};
  if (note != kNone) order.place = outcome.notes[note].place;
  for (engine::NoteId at = note; at != kNone && order.rule.empty(); at = outcome.notes[at].cause) {
    if (!view.house().rule_ids.contains(outcome.notes[at].subject) || at == note) continue;
    order.rule = outcome.notes[at].subject;
    order.is_timed = outcome.notes[at].cause == kNone;
  }
  orders_.push_back(std::move(order));
}

void Trial::sees(const engine::HouseView& view, const engine::Outcome& outcome) {
  ++calls_;
  const config::Entity& device = view.spec(device_);
  const auto is_device = [&](const Value& each) { return each.is_string() && each.as_text() == device.native_id(); };
  for (const engine::Effect& effect : outcome.effects) {
    if (const auto* command = std::get_if<engine::Command>(&effect); command != nullptr && command->entity == device_)
      note(view, outcome, command->setting, command->note);
    const auto* call = std::get_if<engine::Outgoing>(&effect);
    if (call == nullptr || call->kind != engine::Outgoing::Kind::call || call->adapter != device.adapter ||
        std::ranges::none_of(call->fields["entity"].items(), is_device))
      continue;
    if (const std::optional<Value> state = state_after(expr::to_text(call->fields["service"])))
      note(view, outcome, expr::freeze(Value::object({{"state", *state}})), call->note);
  }
}

}  // namespace lamplighter::verify
