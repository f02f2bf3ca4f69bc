#include <algorithm>
#include <array>

#include "config/read/condition_reader.hpp"
#include "model/time/timed_options.hpp"

namespace lamplighter::config {
namespace {

using ConditionKind = Condition::Kind;

constexpr auto kTimedOptions = std::to_array<std::string_view>({"count", "after", "for", "until", "pulse", "linger"});
constexpr std::size_t kMostCounted = 1'000;

template <class Keys>
bool has_any(const Node& node, const Keys& keys) {
  return std::ranges::any_of(keys, [&](std::string_view key) { return node.find(key) != nullptr; });
}

}  // namespace

bool ConditionReader::is_event(const Node& node) {
  return has_any(node, kEventKeys) && std::ranges::none_of(kTimedOptions, [&](std::string_view key) {
           return key != "for" && node.find(key) != nullptr;
         });
}

Condition ConditionReader::hub_condition(const Fields& fields) {
  const Node& node = *fields.given("hub_condition");
  const AdapterId adapter = reader_.assistant(fields["adapter"], node.place);
  const Value definition = reader_.hub_definition(node);
  if (!definition.is_string() && !definition.is_object())
    report_wrong_type(node, "a condition or a template", reader_.loader.diagnostics);
  if (adapter == kNone || (fields["id"] != nullptr && !reader_.loader.symbols.check_name(*fields["id"]))) return {};
  const std::string name = fields["id"] != nullptr ? reader_.scope.prefix + reader_.text(fields["id"]) : "";
  const EntityId device = device_for_formula(reader_.loader, adapter, definition, name, node.place);
  // As an expression that names the device, it is followed and explained like any other.
  Scope own;
  own.names["hub_condition"] = {Symbol::Kind::entity, device};
  Reader reader{reader_.loader, own, reader_.purity};
  reader.variable = reader_.variable;
  reader.rule = reader_.rule;
  const Place place = fields.place_of("hub_condition");
  return {.index = reader.expression(
              {.kind = Node::Kind::scalar, .place = place, .content = {place}, .text = "hub_condition"}),
          .place = place};
}

Condition ConditionReader::test(const Node& node) {
  if (node.is_list()) return combination(ConditionKind::all, node);
  if (!node.is_map()) return {.index = reader_.expression(node), .place = node.place};
  if (memories_ == nullptr && has_any(node, kTimedOptions)) return tracked(node);
  const Fields fields = reader_.fields(node, "test");
  fields.forbid({"within"}, "belongs inside `count` or `after`");
  return test_from(fields, node);
}

Condition ConditionReader::test_from(const Fields& fields, const Node& node) {
  return with_options(core(fields, node.place), fields);
}

Condition ConditionReader::combination(ConditionKind kind, const Node& node) {
  Condition result{.kind = kind, .place = node.place};
  for (const Node* part : node.one_or_many()) result.parts.push_back(test(*part));
  if (result.parts.empty()) reader_.loader.error(node.place, "this list of tests is empty");
  return result;
}

Condition ConditionReader::tracked(const Node& node) {
  if (rule_ == nullptr) {
    reader_.loader.error(node.place, "a routine cannot follow a timed test",
                         "name it under conditions: and use that name");
    return {};
  }
  Reader always = reader_;
  always.names.locals = nullptr;
  always.names.has_trigger = false;
  rule_->tracked.push_back(ConditionReader{always, rule_->memories}.test(node));
  rule_->memory_hash = combine(rule_->memory_hash, fingerprint(&node));
  return {.kind = ConditionKind::tracked,
          .index = static_cast<std::uint32_t>(rule_->tracked.size() - 1),
          .place = node.place};
}

Condition ConditionReader::core(const Fields& fields, Place place) {
  Loader& loader = reader_.loader;
  std::vector<Condition> parts;
  if (const Node* node = fields.given("test")) parts.push_back(test(*node));
  for (const auto& [key, kind] :
       {std::pair{"all", ConditionKind::all}, {"any", ConditionKind::any}, {"one", ConditionKind::one}}) {
    if (const Node* node = fields.given(key)) parts.push_back(combination(kind, *node));
  }
  if (const Node* node = fields.given("not")) {
    parts.push_back({.kind = ConditionKind::negation, .place = fields.place_of("not"), .parts = {test(*node)}});
  }
  if (const Node* node = fields.given("rule")) {
    parts.push_back({.kind = ConditionKind::rule, .index = reader_.rule_named(*node), .place = node->place});
  }

  if (fields.given("hub_condition") != nullptr) parts.push_back(hub_condition(fields));
  const std::string_view happening = event_key(fields);
  const bool is_schedule = happening == "at" || happening == "every" || happening == "cron";
  if (happening.empty()) {
    fields.forbid({"from", "to", "by", "offset", "late", "method", "above", "below", "data", "payload", "if"},
                  "belongs to an event");
    if (fields.given("hub_condition") == nullptr) fields.forbid({"adapter", "id"}, "belongs to an event");
  } else if (happening == "request") {
    loader.error(fields.place_of(happening), "only a rule's `on` can serve a request");
  } else if (fields["linger"] == nullptr && fields["pulse"] == nullptr && fields["until"] == nullptr && !instant_) {
    loader.error(fields.place_of(happening), "an event is over at once, so as a test it needs a `linger`",
                 "to react to it, put it under `on`; a `wait` takes a plain list of events");
  } else {
    auto event = std::make_shared<const Event>(event_from(fields, happening));
    parts.push_back(
        {.kind = ConditionKind::event, .memory = (*memories_)++, .place = place, .event = std::move(event)});
  }
  if (fields.given("between") != nullptr ||
      (!is_schedule && (fields["days"] != nullptr || fields["dates"] != nullptr))) {
    parts.push_back({.kind = ConditionKind::window,
                     .memory = memories_ != nullptr ? (*memories_)++ : kNone,
                     .place = place,
                     .timing = timing(fields, "between")});
  }
  if (parts.empty() && happening.empty() && !fields.is_faulty()) {
    loader.error(place, "there is nothing to test here",
                 "give one of test, all, any, one, not, between, days, dates or rule");
  }
  return parts.size() == 1 ? std::move(parts.front())
                           : Condition{.kind = ConditionKind::all, .place = place, .parts = std::move(parts)};
}

Condition ConditionReader::wrap(Condition inner, std::shared_ptr<const TimedOption> option, Place place) {
  Condition outer{.kind = ConditionKind::timed, .memory = (*memories_)++, .place = place, .option = std::move(option)};
  outer.parts.push_back(std::move(inner));
  return outer;
}

Condition ConditionReader::sequence(Condition inner, const Node& node) {
  if (!node.is_map()) {
    Condition result = wrap(std::move(inner), std::make_shared<After>(Field{}), node.place);
    result.parts.push_back(test(node));
    return result;
  }
  const Fields fields = reader_.fields(node, "test");
  Condition result = wrap(std::move(inner), std::make_shared<After>(reader_.typed(fields, "within")), node.place);
  result.parts.push_back(test_from(fields, node));
  return result;
}

Condition ConditionReader::instant_test(const Node& node) {
  const bool outer = std::exchange(instant_, true);
  Condition result = test(node);
  instant_ = outer;
  return result;
}

Condition ConditionReader::with_options(Condition inner, const Fields& fields) {
  if (const Value assumed = reader_.constant(fields, "unknown"); assumed.is_bool()) {
    inner = {
        .kind = ConditionKind::assumed, .index = assumed.as_bool() ? 1U : 0U, .place = inner.place, .parts = {inner}};
  }
  const auto add = [&]<class Option>(Option option, const Node* node) {
    inner = wrap(std::move(inner), std::make_shared<Option>(std::move(option)), node->place);
  };
  if (const Node* node = fields["count"]) {
    const Fields count = reader_.fields(*node, "count");
    add(RiseCount{reader_.typed(count, "within"), reader_.count(count, "times", 1, kMostCounted).value_or(1)}, node);
  }
  if (const Node* node = fields["after"]) inner = sequence(std::move(inner), *node);
  if (const Node* node = fields["for"]) {
    const Fields period = reader_.fields(*node, "for");
    if (period.one_of({"at_least", "less_than"}) == "less_than") {
      add(Brief{reader_.typed(period, "less_than")}, node);
      period.forbid({"restart_on"}, "is for at_least");
    } else {
      add(Sustain{reader_.typed(period, "at_least"), period["restart_on"] != nullptr}, node);
    }
    if (period["at_least"] == nullptr && period["less_than"] == nullptr && !period.is_faulty())
      reader_.loader.error(node->place, "this `for` has no duration");
    if (const Node* restart = period["restart_on"]) inner.parts.push_back(instant_test(*restart));
  }
  if (const Node* node = fields["until"]) {
    add(Latch{}, node);
    inner.parts.push_back(instant_test(*node));
  }
  if (const Node* node = fields["pulse"]) {
    const Fields pulse = reader_.fields(*node, "pulse");
    if (pulse["gap"] == nullptr) pulse.forbid({"times"}, "needs a \"gap\"");
    add(Pulse{reader_.typed(pulse, "length"),
              pulse["gap"] == nullptr ? std::nullopt : std::optional{reader_.typed(pulse, "gap")},
              static_cast<Millis>(reader_.count(pulse, "times", 1, UINT32_MAX).value_or(0))},
        node);
  }
  if (const Node* node = fields["linger"]) add(Linger{reader_.typed(fields, "linger"), inner}, node);
  return inner;
}

}  // namespace lamplighter::config
