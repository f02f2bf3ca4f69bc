#include "verify/search/moves.hpp"

namespace lamplighter::verify {
namespace {

using config::Actor;
using How = engine::Reading::Kind;
using Choices = std::vector<std::uint16_t>;

class Enumeration {
 public:
  Enumeration(const World& world, const MoveVisitor& visit)
      : world_{world}, stage_{world.stage()}, inputs_{stage_.cone.inputs}, visit_{visit} {}

  bool all() {
    for (std::uint32_t hub = 0; hub < stage_.hubs.size(); ++hub) {
      if (world_.is_connected(hub)) continue;
      if (!connections(hub)) return false;
      if (is_urgent(world_)) return true;
    }
    if (!answers()) return false;
    if (is_urgent(world_)) return true;
    for (std::uint16_t at = 0; at < stage_.cone.input_count(); ++at) {
      if (!singles(at)) return false;
    }
    for (std::uint32_t hub = 0; stage_.weather >= Weather::rough && hub < stage_.hubs.size(); ++hub) {
      if (world_.is_connected(hub) && !reports_together(stage_.hubs[hub])) return false;
    }
    return stage_.weather < Weather::rough || writes_together();
  }

 private:
  [[nodiscard]] const engine::Facts& facts(std::uint16_t at) const { return world_.view().facts(inputs_[at].index); }
  [[nodiscard]] bool is_connected(std::uint16_t at) const {
    for (std::uint32_t hub = 0; hub < stage_.hubs.size(); ++hub) {
      if (std::ranges::count(stage_.hubs[hub].devices, at) > 0) return world_.is_connected(hub);
    }
    return false;
  }

  [[nodiscard]] bool has(std::uint16_t at, const Value& setting) const {
    const engine::Facts& own = facts(at);
    return own.available && same_data(setting["hub_state"], own.attributes["hub_state"]) &&
           std::ranges::all_of(setting.members(), [&](const expr::Member& each) {
             return same_data(each.value,
                              each.key.as_text() == "state" ? own.value : own.attributes[each.key.as_text()]);
           });
  }

  /// What a device can report. `is_first` says that it has not been heard since the start.
  [[nodiscard]] Choices reports_of(std::uint16_t at, bool is_first) const {
    const Input& input = inputs_[at];
    const engine::Facts& own = facts(at);
    const bool is_given = world_.is_new() && input.given;
    const bool is_free = input.varies || own.value.is_unknown();
    Choices choices;
    for (std::uint16_t value = 0; is_free && value < input.values.size(); ++value) {
      const bool fits = !is_given || same_data(input.values[value]["state"], (*input.given)["state"]);
      if (fits && (is_first || input.minds_reports || !has(at, input.values[value]))) choices.push_back(value);
    }
    if (is_given && choices.empty()) choices.push_back(0);
    if (!is_free && (is_first || !own.available)) choices.push_back(Move::as_it_is);
    if (is_given || stage_.weather == Weather::calm || !world_.device(at).command.is_null()) return choices;
    if (is_first || own.is_reachable()) choices.push_back(Move::unavailable);
    if (input.minds_absence && stage_.weather >= Weather::rough && (is_first || !own.is_stateless))
      choices.push_back(Move::stateless);
    return choices;
  }

  /// Each way of taking one choice, or none if `may_skip`, for each of these inputs.
  template <class Visit>
  bool products(std::span<const std::uint16_t> inputs, std::span<const Choices> choices, bool may_skip,
                const Visit& visit) {
    if (inputs.empty()) return visit();
    if (may_skip && !products(inputs.subspan(1), choices.subspan(1), may_skip, visit)) return false;
    for (const std::uint16_t value : choices.front()) {
      move_.changes.push_back({inputs.front(), value});
      const bool goes_on = products(inputs.subspan(1), choices.subspan(1), may_skip, visit);
      move_.changes.pop_back();
      if (!goes_on) return false;
    }
    return true;
  }

  /// Whether any device that the move gives a value passes a test.
  template <class Test>
  [[nodiscard]] bool any_valued(const Test& test) const {
    return std::ranges::any_of(move_.changes, [&](const Move::Change& each) {
      return each.value != Move::unavailable && each.value != Move::stateless && test(inputs_[each.input], each.input);
    });
  }

  bool visit_as(How how, std::optional<Actor> by = {}) {
    move_.how = how;
    move_.by = by;
    return visit_(move_);
  }

  bool in_every_manner() {
    if (!visit_as(How::live)) return false;
    if (stage_.weather < Weather::rough) return true;
    const bool has_guards = stage_.cone.scope.has_guarded_actions || std::ranges::any_of(inputs_, &Input::is_commanded);
    const auto is_synced = [&](const Input& each, std::uint16_t at) {
      return each.minds_reports || (has_guards && !facts(at).available);
    };
    const auto is_retained = [&](const Input& each, std::uint16_t at) {
      return each.has_retained && !facts(at).available;
    };
    if (any_valued(is_synced) && !visit_as(How::sync)) return false;
    if (any_valued(is_retained) && !visit_as(How::retained)) return false;
    const auto has_actor = [&](const Input& each, std::uint16_t at) {
      return each.varies && each.minds_actor && facts(at).available;
    };
    if (move_.changes.size() > 1 || !any_valued(has_actor)) return true;
    return visit_as(How::live, Actor::person) && visit_as(How::live, Actor::automation);
  }

  bool connections(std::uint32_t hub) {
    move_ = {Move::Kind::connect, hub};
    std::vector<Choices> choices;
    for (const std::uint16_t at : stage_.hubs[hub].devices) choices.push_back(reports_of(at, true));
    return products(stage_.hubs[hub].devices, choices, false, [&] {
      const bool may_be_retained =
          !world_.is_new() && std::ranges::any_of(move_.changes, [&](const Move::Change& each) {
            const bool is_same =
                each.value == Move::as_it_is
                    ? facts(each.input).available && world_.device(each.input).unheard.is_null()
                    : each.value >= Move::unavailable || has(each.input, inputs_[each.input].values[each.value]);
            return inputs_[each.input].has_retained &&
                   (!is_same || (inputs_[each.input].minds_absence && each.value != Move::as_it_is));
          });
      return visit_as(How::sync) && (!may_be_retained || visit_as(How::retained));
    });
  }

  bool answers() {
    for (std::uint32_t at = 0; at < inputs_.size(); ++at) {
      if (world_.device(at).command.is_null()) continue;
      if (!visit_({Move::Kind::answer, at})) return false;
    }
    return !world_.errand() ||
           (visit_({Move::Kind::result}) && (!stage_.cone.checks_results || visit_({Move::Kind::failure})));
  }

  [[nodiscard]] Choices writes_of(std::uint16_t at) const {
    const Input& input = inputs_[at];
    Choices choices;
    for (std::uint16_t value = 0; input.varies && value < input.values.size(); ++value) {
      const auto is_alike = [&](std::uint16_t other) {
        return same_data(input.values[other]["state"], input.values[value]["state"]);
      };
      const bool is_press = input.kind == Input::Kind::press;
      if (input.kind == Input::Kind::device ? input.is_commanded && std::ranges::none_of(choices, is_alike)
                                            : !is_press || value == 0)
        choices.push_back(value);
    }
    return choices;
  }

  bool singles(std::uint16_t at) {
    move_ = {Move::Kind::report};
    const bool is_device = inputs_[at].kind == Input::Kind::device;
    if (is_device && is_connected(at) &&
        !products({&at, 1}, std::array{reports_of(at, false)}, false, [&] { return in_every_manner(); }))
      return false;
    move_ = {Move::Kind::write};
    return products({&at, 1}, std::array{writes_of(at)}, false, [&] { return visit_(move_); });
  }

  bool writes_together() {
    move_ = {Move::Kind::write};
    std::vector<std::uint16_t> writable;
    std::vector<Choices> choices;
    for (std::uint16_t at = 0; at < stage_.cone.input_count(); ++at) {
      if (inputs_[at].kind != Input::Kind::virtual_switch && inputs_[at].kind != Input::Kind::variable) continue;
      writable.push_back(at);
      choices.push_back(writes_of(at));
    }
    return products(writable, choices, true, [&] { return move_.changes.size() < 2 || visit_(move_); });
  }

  /// A hub is lost, comes back, or reports several changes as one.
  bool reports_together(const Hub& hub) {
    move_ = {Move::Kind::report};
    const auto is_reachable = [&](std::uint16_t at) { return facts(at).is_reachable(); };
    const bool is_lost = std::ranges::none_of(hub.devices, is_reachable);
    std::vector<Choices> choices;
    for (const std::uint16_t at : hub.devices) {
      if (is_reachable(at)) move_.changes.push_back({at, Move::unavailable});
      std::erase_if(choices.emplace_back(reports_of(at, false)), [&](std::uint16_t value) {
        return !is_lost && (!facts(at).available || value >= Move::unavailable || has(at, inputs_[at].values[value]));
      });
    }
    if (move_.changes.size() > 1 && !world_.owes_answers() && !visit_as(How::live)) return false;
    move_.changes.clear();
    return products(hub.devices, choices, true, [&] { return move_.changes.size() < 2 || in_every_manner(); });
  }

  const World& world_;
  const Stage& stage_;
  const std::vector<Input>& inputs_;
  const MoveVisitor& visit_;
  Move move_;
};

}  // namespace

bool for_each_input(const World& world, const MoveVisitor& visit) { return Enumeration{world, visit}.all(); }

bool is_urgent(const World& world) {
  const Weather weather = world.stage().weather;
  return world.is_new() || (world.view().is_starting() && weather < Weather::outages) ||
         (world.errand() && weather < Weather::rough);
}

}  // namespace lamplighter::verify
