#include "rehearse/exporter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expr/freeze.hpp"
#include "expr/time/time_text.hpp"
#include "rehearse/simulation.hpp"

namespace lamplighter::rehearse {
namespace {

using engine::Millis;
using engine::Reading;
using expr::Value;
using store::Entry;
namespace input = engine::input;

/// Real timers are a little late, and that adds up, so a scenario's may be this much earlier.
constexpr Millis kDrift = 250;
/// Wall time and the steady clock are read apart. More than this between them is a clock that was set.
constexpr Millis kRounding = 100;

}  // namespace

Exporter::Exporter(const engine::Engine& engine, Millis start, Fidelity fidelity)
    : house_{engine.core().shared_house()},
      fidelity_{fidelity},
      writer_{*house_, expr::format_time("as it was from %F %T", start, house_->zone), start, true},
      last_at_{start} {
  const engine::HouseView& view = engine.core();
  for (engine::EntityId id = 0; id < view.entity_count(); ++id) {
    const config::Entity& spec = view.spec(id);
    const engine::Facts& facts = view.facts(id);
    if (!facts.available || !spec.is_journaled || !view.exists(id) || (spec.is_virtual() && facts.touched == 0))
      continue;
    if (!spec.is_virtual()) {
      writer_.give(view.id_of(id), facts.value, facts.attributes);
    } else if (spec.domain->kind != config::EntityKind::button && fidelity == Fidelity::plain) {
      writer_.give(spec.name, facts.value, facts.is_on() ? facts.attributes : Value{});
    }
  }
  if (fidelity != Fidelity::plain) {
    writer_.resume(engine.snapshot());
    for (const config::Adapter& each : house_->adapters) {
      if (!is_connected(view, each.name)) catching_up_.emplace(each.name, false);
    }
    return;
  }
  for (engine::VariableId id = 0; id < house_->variables.size(); ++id) {
    const config::Variable& variable = house_->variables[id];
    const engine::Facts& facts = view.variable(id);
    if (variable.kind == config::Variable::Kind::stored && variable.is_journaled && facts.touched != 0)
      writer_.give(variable.name, facts.value);
  }
  writer_.step("sent: any", "what the rules do as they start");
}

engine::Input Exporter::played_part(const Entry& entry) const {
  engine::Input given = entry.input;
  if (auto* report = std::get_if<input::Report>(&given)) {
    // The answer to a command from before the stretch has to be played.
    std::erase_if(report->readings, [&](const Reading& each) {
      return fidelity_ != Fidelity::literal && prepared_.contains(each.id) &&
             std::ranges::count(entry.echoes, each.id) > 0;
    });
    if (report->readings.empty()) return input::Tick{};
  }
  const bool is_answer = std::holds_alternative<input::Alert>(given) || std::holds_alternative<input::Result>(given);
  return is_answer ? input::Tick{} : given;
}

void Exporter::restart(const Entry& start) {
  writer_.advance_to(last_at_);
  flush();
  std::vector<std::string> absent;
  for (const config::Adapter& each : house_->adapters) {
    if (fidelity_ == Fidelity::plain) break;
    absent.push_back(each.name);
    catching_up_[each.name] = false;
  }
  writer_.restart(std::max<Millis>(start.now.wall - last_at_, 0), {}, absent);
  writer_.skip_to(start.now.wall);
  has_drawn_ = false;
}

void Exporter::follow_clock(engine::Now before, engine::Now now) {
  const Millis unset = before.wall + (now.steady - before.steady);
  if (std::abs(now.wall - unset) <= kRounding) return;
  writer_.advance_to(unset);
  writer_.step(
      fmt::format("clock: {}{}", now.wall > unset ? '+' : '-', expr::format_duration(std::abs(now.wall - unset))));
  writer_.skip_to(last_at_ = now.wall);
}

void Exporter::flush() {
  const bool must_wait = std::ranges::any_of(catching_up_, [](const auto& each) { return each.second; });
  if (!unchecked_.empty() && !must_wait) writer_.sent(std::exchange(unchecked_, {}));
}

void Exporter::follow_links(const engine::Input& given) {
  if (const auto* link = std::get_if<input::Link>(&given)) {
    if (link->up) {
      catching_up_.erase(link->adapter);
    } else {
      catching_up_.try_emplace(link->adapter, false);
    }
  } else if (const auto* report = std::get_if<input::Report>(&given)) {
    for (const Reading& each : report->readings) {
      if (const auto down = catching_up_.find(config::split_id(each.id).adapter); down != catching_up_.end())
        down->second = true;
    }
  }
}

void Exporter::feed(const Entry& entry, const engine::HouseView& view) {
  if (steps_.size() == kMostEntries)
    throw expr::Error{"that stretch has over 100,000 inputs", 0, "choose a shorter one with --since and --until"};
  const bool is_write =
      std::holds_alternative<input::Write>(entry.input) || std::holds_alternative<input::Perform>(entry.input);
  steps_.push_back({entry, is_write ? view.outcome().verdict.reason : ""});
  // The engine's wall time goes by the steady clock, and rules can tell it to the millisecond.
  if (Millis& wall = steps_.back().entry.now.wall;
      std::abs(wall - view.now().wall) <= kRounding && entry.kind != Entry::Kind::stop)
    wall = view.now().wall;
  steps_.back().entry.records = {};
}

Value Exporter::conduct_after(std::size_t step, const Entry::Output& output) const {
  for (std::size_t at = step + 1; at < steps_.size() && fidelity_ != Fidelity::literal; ++at) {
    const Entry& later = steps_[at].entry;
    const Millis taken = later.now.wall - steps_[step].entry.now.wall;
    if (std::ranges::count(later.echoes, output.what) > 0)
      return taken < (fidelity_ == Fidelity::plain ? expr::kSecond : 1) ? "obedient" : expr::format_duration(taken);
    // A second command soon after may come before the first one's echo.
    if (taken >= expr::kSecond && std::ranges::count(later.outputs, output.what, &Entry::Output::what) > 0) break;
  }
  return "deaf";
}

Value Exporter::answer_after(std::size_t step, const Entry::Output& output) const {
  for (std::size_t at = step + 1; at < steps_.size(); ++at) {
    if (steps_[at].entry.kind == Entry::Kind::start) break;
    const auto* result = std::get_if<input::Result>(&steps_[at].entry.input);
    if (result == nullptr || result->ticket != output.ticket) continue;
    // In a scenario an answer comes before the other inputs of its millisecond.
    const Millis wall = steps_[at].entry.now.wall;
    const Millis taken =
        wall - steps_[step].entry.now.wall + (at > step + 1 && steps_[at - 1].entry.now.wall == wall ? 1 : 0);
    Value answer = Value::object({{"after", expr::format_duration(std::max<Millis>(taken, 0))}});
    if (!result->value.is_null()) answer.as_object().set("value", result->value);
    if (!result->ok) answer.as_object().set("error", result->error);
    return answer;
  }
  return Value::object({{"value", Value{}}, {"after", "1d"}});
}

void Exporter::prepare(std::size_t step, Millis from) {
  if (const Entry& entry = steps_[step].entry;
      entry.kind == Entry::Kind::input && entry.random && !std::exchange(has_drawn_, true)) {
    writer_.advance_to(from);
    writer_.step(fmt::format("random: \"{:x}\"", *entry.random));
  }
  for (const Entry::Output& output : steps_[step].entry.outputs) {
    if (!output.is_command() && output.ticket == 0) continue;
    const Value wanted = output.is_command() ? conduct_after(step, output) : answer_after(step, output);
    if (same_data(std::exchange(prepared_.try_emplace(output.what, "obedient").first->second, wanted), wanted))
      continue;
    writer_.advance_to(from);
    writer_.setting(output.is_command() ? "devices" : "answer", output.what, wanted);
  }
}

std::string Exporter::finish(Millis end) {
  for (std::size_t at = 0; at < steps_.size(); ++at) {
    const Entry& entry = steps_[at].entry;
    const engine::Input given = played_part(entry);
    if (at > 0 && entry.kind != Entry::Kind::start) follow_clock(steps_[at - 1].entry.now, entry.now);
    if (entry.kind == Entry::Kind::start) {
      prepare(at, last_at_);
      restart(entry);
    } else if (std::holds_alternative<input::Tick>(given) && entry.kind != Entry::Kind::reload) {
      const bool keeps_time = fidelity_ == Fidelity::literal && entry.late > 0;
      prepare(at, std::max(entry.now.wall - entry.late - kDrift, last_at_));
      if (keeps_time) writer_.stall(entry.now.wall - entry.late, entry.now.wall);
    } else {
      writer_.advance_to(entry.now.wall);
      flush();
      prepare(at, entry.now.wall);
      entry.kind == Entry::Kind::reload ? writer_.step("reload: {}") : writer_.input(given);
      follow_links(given);
      if (!steps_[at].refusal.empty()) writer_.refused(steps_[at].refusal);
    }
    const bool is_timed = entry.kind == Entry::Kind::input && std::holds_alternative<input::Tick>(entry.input);
    for (const Entry::Output& output : entry.outputs) unchecked_.emplace_back(output, is_timed ? entry.now.wall : 0);
    last_at_ = entry.now.wall;
  }
  writer_.advance_to(std::max(end, last_at_));
  writer_.sent(unchecked_);
  return writer_.text();
}

}  // namespace lamplighter::rehearse
