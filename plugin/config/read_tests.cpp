#include <algorithm>
#include <array>

#include "config/test_reader.hpp"

namespace lamplighter::config {
namespace {

using TestKind = Test::Kind;

constexpr auto kTimedOptions = std::to_array<std::string_view>({"count", "after", "for", "until", "pulse", "linger"});
constexpr auto kEvents = std::to_array<std::string_view>(
    {"changed", "reported", "written", "at", "every", "cron", "event", "mqtt", "request", "start"});
constexpr std::size_t kMostCounted = 1'000;

template <class Keys>
bool has_any(const Node& node, const Keys& keys) {
  return std::ranges::any_of(keys, [&](std::string_view key) { return node.find(key) != nullptr; });
}

}  // namespace

bool TestReader::is_event(const Node& node) { return has_any(node, kEvents) && !has_any(node, kTimedOptions); }

Test TestReader::test(const Node& node) {
  if (node.is_list()) return combination(TestKind::all, node);
  if (!node.is_map()) return {.index = reader_.expression(node), .place = node.place};
  if (memories_ == nullptr && has_any(node, kTimedOptions)) return tracked(node);
  const Fields fields = reader_.fields(node, "test");
  fields.forbid({"within"}, "belongs inside `count` or `after`");
  return test_from(fields, node);
}

Test TestReader::test_from(const Fields& fields, const Node& node) {
  return with_options(core(fields, node.place), fields);
}

Test TestReader::combination(TestKind kind, const Node& node) {
  Test result{.kind = kind, .place = node.place};
  for (const Node* part : node.one_or_many()) result.parts.push_back(test(*part));
  if (result.parts.empty()) reader_.loader.error(node.place, "this list of tests is empty");
  return result;
}

Test TestReader::tracked(const Node& node) {
  if (rule_ == nullptr) {
    reader_.loader.error(node.place, "a routine cannot follow a timed test",
                         "name it under conditions: and use that name");
    return {};
  }
  Reader always = reader_;
  always.names.locals = nullptr;
  always.names.has_trigger = false;
  rule_->tracked.push_back(TestReader{always, rule_->memories}.test(node));
  rule_->memory_hash = combine(rule_->memory_hash, fingerprint(&node));
  return {
      .kind = TestKind::tracked, .index = static_cast<std::uint32_t>(rule_->tracked.size() - 1), .place = node.place};
}

Test TestReader::core(const Fields& fields, Place place) {
  Loader& loader = reader_.loader;
  std::vector<Test> parts;
  if (const Node* node = fields.given("test")) parts.push_back(test(*node));
  for (const auto& [key, kind] : {std::pair{"all", TestKind::all}, {"any", TestKind::any}, {"one", TestKind::one}}) {
    if (const Node* node = fields.given(key)) parts.push_back(combination(kind, *node));
  }
  if (const Node* node = fields.given("not")) {
    parts.push_back({.kind = TestKind::negation, .place = fields.place_of("not"), .parts = {test(*node)}});
  }
  if (const Node* node = fields.given("rule")) {
    parts.push_back({.kind = TestKind::rule, .index = reader_.rule_named(*node), .place = node->place});
  }

  const std::string_view happening = event_key(fields);
  const bool is_schedule = happening == "at" || happening == "every" || happening == "cron";
  if (happening.empty()) {
    fields.forbid({"from", "to", "by", "offset", "late", "adapter", "method"}, "belongs to an event");
  } else if (happening == "request") {
    loader.error(fields.place_of(happening), "only a rule's `on` can serve a request");
  } else if (fields["linger"] == nullptr && fields["pulse"] == nullptr && fields["until"] == nullptr && !instant_) {
    loader.error(fields.place_of(happening), "an event is over at once, so as a test it needs a `linger`",
                 "to react to it, put it under `on`");
  } else {
    auto event = std::make_shared<const Event>(event_from(fields, happening));
    parts.push_back({.kind = TestKind::event, .memory = (*memories_)++, .place = place, .event = std::move(event)});
  }
  if (fields.given("between") != nullptr ||
      (!is_schedule && (fields["days"] != nullptr || fields["dates"] != nullptr))) {
    parts.push_back({.kind = TestKind::window,
                     .memory = memories_ != nullptr ? (*memories_)++ : kNone,
                     .place = place,
                     .timing = timing(fields, "between")});
  }
  if (parts.empty() && happening.empty() && !fields.is_faulty()) {
    loader.error(place, "there is nothing to test here",
                 "give one of test, all, any, one, not, between, days, dates or rule");
  }
  return parts.size() == 1 ? std::move(parts.front())
                           : Test{.kind = TestKind::all, .place = place, .parts = std::move(parts)};
}

Test TestReader::wrap(TestKind kind, Test inner, Field duration, Place place) {
  Test outer{.kind = kind, .memory = (*memories_)++, .place = place, .duration = std::move(duration)};
  outer.parts.push_back(std::move(inner));
  return outer;
}

Test TestReader::sequence(Test inner, const Node& node) {
  if (!node.is_map()) {
    Test result = wrap(TestKind::after, std::move(inner), {}, node.place);
    result.parts.push_back(test(node));
    return result;
  }
  const Fields fields = reader_.fields(node, "test");
  Test result = wrap(TestKind::after, std::move(inner), reader_.typed(fields, "within"), node.place);
  result.parts.push_back(test_from(fields, node));
  return result;
}

Test TestReader::instant_test(const Node& node) {
  const bool outer = std::exchange(instant_, true);
  Test result = test(node);
  instant_ = outer;
  return result;
}

Test TestReader::with_options(Test inner, const Fields& fields) {
  if (const Value assumed = reader_.constant(fields, "unknown"); assumed.is_bool()) {
    inner = {.kind = TestKind::assumed, .index = assumed.as_bool() ? 1U : 0U, .place = inner.place, .parts = {inner}};
  }
  if (const Node* node = fields["count"]) {
    const Fields count = reader_.fields(*node, "count");
    inner = wrap(TestKind::count, std::move(inner), reader_.typed(count, "within"), node->place);
    inner.index = static_cast<std::uint32_t>(reader_.count(count, "times", 1, kMostCounted).value_or(1));
  }
  if (const Node* node = fields["after"]) inner = sequence(std::move(inner), *node);
  if (const Node* node = fields["for"]) {
    const Fields spell = reader_.fields(*node, "for");
    const bool brief = spell.one_of({"at_least", "less_than"}) == "less_than";
    inner = wrap(brief ? TestKind::brief : TestKind::held, std::move(inner),
                 reader_.typed(spell, brief ? "less_than" : "at_least"), node->place);
    if (brief) spell.forbid({"restart_on"}, "is for at_least");
    if (spell["at_least"] == nullptr && spell["less_than"] == nullptr && !spell.is_faulty())
      reader_.loader.error(node->place, "this `for` has no duration");
    if (const Node* restart = spell["restart_on"]) inner.parts.push_back(instant_test(*restart));
  }
  if (const Node* node = fields["until"]) {
    inner = wrap(TestKind::until, std::move(inner), {}, node->place);
    inner.parts.push_back(instant_test(*node));
  }
  if (const Node* node = fields["pulse"]) {
    const Fields pulse = reader_.fields(*node, "pulse");
    inner = wrap(TestKind::pulse, std::move(inner), reader_.typed(pulse, "length"), node->place);
    if (pulse["gap"] != nullptr) inner.gap = std::make_shared<const Field>(reader_.typed(pulse, "gap"));
    if (pulse["gap"] == nullptr) pulse.forbid({"times"}, "needs a \"gap\"");
    inner.index = static_cast<std::uint32_t>(reader_.count(pulse, "times", 1, UINT32_MAX).value_or(0));
  }
  if (const Node* node = fields["linger"])
    inner = wrap(TestKind::linger, std::move(inner), reader_.typed(fields, "linger"), node->place);
  return inner;
}

}  // namespace lamplighter::config
