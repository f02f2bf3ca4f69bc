#include "moving/past_house.hpp"

namespace lamplighter::moving {

PastHouse::PastHouse(const std::shared_ptr<const config::House>& house, const std::string& hub, bool is_fahrenheit,
                     engine::Millis now, Listener listener)
    : hub_{hub}, now_{now}, listener_{std::move(listener)}, engine_{house, {.seed = 1}} {
  entities_.set_fahrenheit(is_fahrenheit);
  uplink_.start();
  engine_.set_tracing(true);
  release(engine_.start({now_, now_}, {}));
  for (const auto& [original, id] : house->replacements) set_enabled(id, false);
}

void PastHouse::advance(engine::Millis time) {
  for (auto wake = engine_.wake_at(); wake && *wake <= time && now_ < time; wake = engine_.wake_at()) {
    now_ = std::max(*wake, now_ + 1);
    play(engine::input::Tick{});
  }
  now_ = std::max(now_, time);
}

void PastHouse::hear(const expr::Value& event) {
  uplink_.report(entities_.apply(event));
  if (!std::exchange(is_linked_, true)) play(engine::input::Link{hub_, true});
}

void PastHouse::set_enabled(config::RuleId id, bool is_enabled) {
  using Order = config::action::Control::Order;
  if (view().rule(id).is_enabled != is_enabled)
    play(engine::input::Control{engine_.house().rules[id].name, is_enabled ? Order::enable : Order::disable});
}

void PastHouse::deliver(const engine::Outgoing& outgoing) {
  if (outgoing.ticket != 0) enqueue(engine::input::Result{outgoing.ticket, false, {}, "this is a back-test"});
}

}  // namespace lamplighter::moving
