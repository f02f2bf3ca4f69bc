#include "adapters/mqtt/device.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "expr/compiler.hpp"
#include "expr/syntax/tree.hpp"
#include "expr/text/unicode.hpp"
#include "model/topics.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

constexpr std::int64_t kInstructions = 1'000'000;

/// Each `payload.a.b` in an expression.
std::vector<std::vector<std::string>> payload_paths(const expr::Program& program) {
  std::vector<std::vector<std::string>> paths;
  for_each_node(*expr::syntax_of(program).root, [&](const expr::Node& node, const expr::Node* parent) {
    const std::vector<std::string> path = path_of(node);
    if (!path.empty() && path.front() == "payload" && (parent == nullptr || path_of(*parent).empty()))
      paths.emplace_back(path.begin() + 1, path.end());
  });
  return paths;
}

/// The member or element at a step; null if there is none.
const Value& inside(const Value& value, const std::string& step) {
  const double index = value.is_array() ? expr::parse_decimal(step).value_or(-1) : -1;
  return index >= 0 && index < static_cast<double>(value.items().size())
             ? value.items()[static_cast<std::size_t>(index)]
             : value[step];
}

/// Puts unknown where a path leaves a value that is not frozen.
void fill_gap(Value value, const std::vector<std::string>& path) {
  for (const std::string& step : path) {
    const double index = expr::parse_decimal(step).value_or(-1);
    if (inside(value, step).is_null() && value.is_object()) value.as_object().set(step, Value::unknown());
    if (inside(value, step).is_null() && value.is_array() && index >= 0 && index < 1'000)
      value.as_array().edit().resize(static_cast<std::size_t>(index) + 1, Value::unknown());
    value = inside(value, step);
  }
}

bool has_null(const Value& value) {
  return value.is_null() || std::ranges::any_of(value.items(), has_null) ||
         std::ranges::any_of(value.members(), has_null, &expr::Member::value);
}

/// Arithmetic takes null for zero, which is what a sensor that sends null must never become.
Value with_unknowns(const Value& value) {
  if (!value.is_container()) return or_unknown(value);
  Value copy = value.is_array() ? Value::array() : Value::object();
  for (const Value& item : value.items()) copy.as_array().edit().push_back(with_unknowns(item));
  for (const auto& [name, member] : value.members()) copy.as_object().set(name, with_unknowns(member));
  return copy;
}

}  // namespace

const Value& Delivery::payload() {
  if (!payload_) payload_ = config::parse_payload(message.payload);
  return *payload_;
}

const Value& Delivery::object() {
  if (payload().is_object()) return payload();
  throw Unreadable{"the payload is not a JSON object: " + expr::describe(payload())};
}

Formula::Formula(const Value& source, const std::vector<std::string>& parameters) {
  if (!source.is_string()) return;
  // Thousands of devices may have one expression.
  thread_local std::map<std::string, std::weak_ptr<const Compiled>> known;
  std::weak_ptr<const Compiled>& entry = known[parameters.front() + ' ' + std::string{source.as_text()}];
  compiled_ = entry.lock();
  if (compiled_) return;
  const expr::Program program = expr::compile(source.as_text(), parameters).program;
  entry = compiled_ = std::make_shared<const Compiled>(Compiled{program, payload_paths(program)});
}

Value Formula::operator()(std::initializer_list<Value> arguments) const {
  static const expr::Zone utc;
  thread_local expr::Machine machine;
  expr::LoneHost host{0, utc, 0};
  return machine.run(compiled_->program, host, std::span{arguments.begin(), arguments.size()}, kInstructions);
}

News Formula::read(const Value& payload, const std::string& topic, bool is_whole) const {
  const std::vector<std::vector<std::string>>& paths = compiled_->paths;
  Value given = has_null(payload) ? expr::freeze(with_unknowns(payload)) : payload;
  const auto is_there = [&](const std::vector<std::string>& path) {
    const Value* value = &given;
    for (const std::string& step : path) value = value->is_unknown() ? value : &inside(*value, step);
    return !value->is_null();
  };
  const auto present = static_cast<std::size_t>(std::ranges::count_if(paths, is_there));
  if (present == 0 && !paths.empty() && !is_whole) {
    if (!given.is_container()) throw Unreadable{"the payload is not a JSON object: " + expr::describe(payload)};
    return {};
  }
  const bool is_partial = present < paths.size();
  if (is_partial) {
    given = with_unknowns(given);
    for (const std::vector<std::string>& path : paths) fill_gap(given, path);
  }
  const Value result = (*this)({expr::freeze(given), topic});
  // What rests on a member that this message lacks is not in this message.
  const auto is_said = [&](const Value& value) { return !is_partial || is_whole || !value.is_unknown(); };
  const Value& state = result.is_object() ? result["state"] : result;
  News news{.state = is_said(state) ? state : Value{}, .is_report = !result.is_null() && is_said(result)};
  for (const auto& [name, value] : result.members()) {
    if (is_free_name(name.as_text()) && is_said(value)) news.attributes.put(name.as_text(), value);
  }
  return news;
}

Value describe_as(std::string_view device_class, bool takes_commands) {
  const auto describe = [](std::string_view name, bool obeys) {
    return Attributes{}
        .add("class", name.empty() ? Value{} : Value{name})
        .add("travel", obeys ? travel_of(name) : Value{})
        .put("read_only", obeys ? Value{} : Value{true})
        .take();
  };
  thread_local const std::array classless{describe({}, false), describe({}, true)};
  return device_class.empty() ? classless[takes_commands ? 1 : 0] : describe(device_class, takes_commands);
}

bool switch_state(const Value& word, std::string_view device_class) {
  if (const std::optional<bool> state = config::parse_state_word(text_of(word), device_class)) return *state;
  throw Unreadable{expr::describe(word) + " is neither on nor off"};
}

}  // namespace lamplighter::adapters::mqtt
