#include "engine/inspect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/judge.hpp"
#include "expr/time_text.hpp"
#include "expr/unicode.hpp"

namespace lamplighter::engine {
namespace {

using config::Test;

constexpr std::size_t kMostGlimpses = 256;
constexpr std::size_t kLongestText = 200;

/// In the order of Test::Kind.
constexpr auto kKindNames =
    std::to_array<std::string_view>({"expression", "all", "any", "one", "not", "rule", "", "unknown", "between",
                                     "event", "count", "after", "for", "for", "until", "pulse", "linger"});

class Inspector {
 public:
  Inspector(Core& core, InstanceId id) : core_{core}, id_{id}, rule_{core.rule_of(id)} {}

  Finding test(const Test& given) {
    if (given.kind == Test::Kind::tracked) return test(rule_.tracked[given.index]);
    Finding finding{.kind = kKindNames[static_cast<std::size_t>(given.kind)], .place = given.place};
    for (const Test& part : given.parts) finding.parts.push_back(test(part));
    Inspection inspection{core_, id_};
    judge(inspection, finding, [&](Judge& each) {
      finding.verdict = each.follow(given, {});
      finding.text = text_of(given, inspection);
    });
    if (given.kind == Test::Kind::expression) {
      finding.text = core_.house->programs[given.index].source;
      name_values(inspection, finding);
    }
    finding.is_private |= given.kind == Test::Kind::rule && core_.house->rules[given.index].is_private;
    finding.is_private |= std::ranges::any_of(finding.parts, &Finding::is_private);
    if (std::ranges::any_of(finding.parts, [&](const Finding& part) { return has_deadline(part, finding.deadline); }))
      finding.deadline = 0;
    return finding;
  }

  Finding event(const config::Event& given) {
    Finding finding{.kind = "event", .text = source_text(*core_.house, given.place), .place = given.place};
    Inspection inspection{core_, id_};
    judge(inspection, finding, [&](Judge& each) { each.matches(given, {}, false); });
    return finding;
  }

 private:
  static bool has_deadline(const Finding& finding, Millis deadline) {
    return finding.deadline == deadline ||
           std::ranges::any_of(finding.parts, [&](const Finding& part) { return has_deadline(part, deadline); });
  }

  /// Runs the real judge on a copy of the memories.
  template <class Ask>
  void judge(Inspection& inspection, Finding& finding, Ask ask) {
    Memories memories = core_.state.instances[id_].memories;
    Judge each{inspection, memories};
    each.reports_faults = false;
    ++core_.step;
    try {
      ask(each);
    } catch (const expr::Error& error) {
      finding.error = error.what();
    }
    const auto is_private = [&](const Glimpse& each) {
      return each.cell.kind == Cell::Kind::variable && core_.house->variables[each.cell.index].is_private;
    };
    finding.is_private = inspection.seen.size() == kMostGlimpses || std::ranges::any_of(inspection.seen, is_private);
    if (inspection.wake != kNever) finding.deadline = core_.clock.wall_at(inspection.wake);
  }

  std::string text_of(const Test& given, Inspection& inspection) const {
    const auto duration = [&] { return expr::format_duration(inspection.duration(given.duration)); };
    switch (given.kind) {
      case Test::Kind::rule: return core_.house->rules[given.index].name;
      case Test::Kind::assumed: return given.index == 1 ? "true" : "false";
      case Test::Kind::window: return source_text(*core_.house, given.place);
      case Test::Kind::event: return source_text(*core_.house, given.event->place);
      case Test::Kind::count: return fmt::format("{} times within {}", given.index, duration());
      case Test::Kind::after: return given.duration.is_given() ? "within " + duration() : "";
      case Test::Kind::brief: return "less than " + duration();
      case Test::Kind::held:
      case Test::Kind::pulse:
      case Test::Kind::linger: return duration();
      default: return {};
    }
  }

  void name_values(Inspection& inspection, Finding& finding) const {
    for (const Glimpse& glimpse : std::vector{inspection.seen}) {
      const bool is_entity = glimpse.cell.kind == Cell::Kind::entity;
      const config::Variable* variable = is_entity ? nullptr : &core_.house->variables[glimpse.cell.index];
      if (variable != nullptr && variable->is_entity_list()) continue;

      std::string name = is_entity ? core_.name_of(glimpse.cell.index) : variable->name;
      if (!glimpse.member.empty()) name += '.' + glimpse.member;
      finding.values.emplace_back(std::move(name), inspection.settled(glimpse.value));
    }
  }

  Core& core_;
  InstanceId id_;
  const config::Rule& rule_;
};

}  // namespace

Value Inspection::note(Glimpse glimpse) {
  Value value = glimpse.value;
  const auto is_same = [&](const Glimpse& other) {
    return other.cell == glimpse.cell && other.member == glimpse.member;
  };
  if (seen.size() == kMostGlimpses) {
    is_open_ended = true;
  } else if (std::ranges::none_of(seen, is_same)) {
    seen.push_back(std::move(glimpse));
  }
  return value;
}

Value Inspection::read(std::uint32_t slot) {
  const auto [kind, index] = config::Slot::unpack(slot);
  Value value = Evaluation::read(slot);
  return kind == config::Slot::Kind::variable ? note({{Cell::Kind::variable, index}, {}, std::move(value)}) : value;
}

Value Inspection::state_of(EntityId entity) {
  return note({{Cell::Kind::entity, entity}, {}, Evaluation::state_of(entity)});
}

Value Inspection::member_of(EntityId entity, std::string_view name) {
  if (name == "state") return state_of(entity);
  return note({{Cell::Kind::entity, entity}, std::string{name}, Evaluation::member_of(entity, name)});
}

Value Inspection::answer(expr::Query query, std::span<const Value> arguments) {
  is_open_ended = true;
  return Evaluation::answer(query, arguments);
}

std::vector<std::pair<std::string, Finding>> inspect_instance(Core& core, InstanceId id) {
  const config::Rule& rule = core.rule_of(id);
  Inspector inspector{core, id};
  std::vector<std::pair<std::string, Finding>> parts;
  if (rule.when) parts.emplace_back("when", inspector.test(*rule.when));
  for (const config::Event& event : rule.on) parts.emplace_back("on", inspector.event(event));
  if (rule.constraint) parts.emplace_back("if", inspector.test(*rule.constraint));
  const Millis manual_until = core.state.instances[id].manual_until;
  for (const config::KeepLine& line : rule.lines) {
    Finding finding{.kind = "all", .text = source_text(*core.house, line.place), .place = line.place};
    finding.verdict = expr::truth_from(!line.manual.is_given() || manual_until > core.now());
    if (line.manual.is_given() && manual_until > core.now()) finding.deadline = core.clock.wall_at(manual_until);
    if (line.when) {
      const Finding& test = finding.parts.emplace_back(inspector.test(*line.when));
      finding.verdict = test.verdict;
      finding.is_private = test.is_private;
    }
    parts.emplace_back(fmt::format("line {}", parts.size() + 1), std::move(finding));
  }
  return parts;
}

std::string source_text(const House& house, Place place) {
  if (place.file == kNone) return {};
  std::string_view text = std::string_view{house.sources.file(place.file).text}.substr(place.offset);
  text = text.substr(0, text.find('\n'));
  text = text.substr(0, text.find(" #"));
  // What closes a bracket that opened before this place is not part of it.
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    depth += text[at] == '{' || text[at] == '[' ? 1 : text[at] == '}' || text[at] == ']' ? -1 : 0;
    if (depth < 0) text = text.substr(0, at);
  }
  return std::string{expr::trim(text.substr(0, expr::byte_of_character(text, kLongestText)))};
}

}  // namespace lamplighter::engine
