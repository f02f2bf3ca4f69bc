#include "adapters/mqtt/device.hpp"

#include <algorithm>
#include <map>

#include "engine/judge.hpp"
#include "expr/compiler.hpp"
#include "expr/unicode.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

constexpr std::int64_t kInstructions = 1'000'000;

/// Each `payload.a.b` in an expression.
std::vector<std::vector<std::string>> payload_paths(std::string_view source) {
  constexpr std::string_view kStart = "payload";
  std::vector<std::vector<std::string>> paths;
  for (std::size_t at = source.find(kStart); at != std::string_view::npos; at = source.find(kStart, at)) {
    std::vector<std::string>& path = paths.emplace_back();
    for (at += kStart.size(); at < source.size() && source[at] == '.';) {
      const std::size_t start = ++at;
      for (std::size_t next = at; at < source.size() && expr::continues_name(expr::next_character(source, next));)
        at = next;
      path.emplace_back(source.substr(start, at - start));
    }
    if (path.empty() && source.substr(at).starts_with("[\"") && source.find('"', at + 2) != std::string_view::npos)
      path.emplace_back(source.substr(at + 2, source.find('"', at + 2) - at - 2));
  }
  return paths;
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

/// Thousands of devices may have one expression.
std::shared_ptr<const expr::Program> compiled(std::string_view source, const std::vector<std::string>& parameters) {
  thread_local std::map<std::string, std::weak_ptr<const expr::Program>> known;
  std::weak_ptr<const expr::Program>& entry = known[parameters.front() + ' ' + std::string{source}];
  std::shared_ptr<const expr::Program> program = entry.lock();
  if (!program) entry = program = std::make_shared<const expr::Program>(expr::compile(source, parameters).program);
  return program;
}

}  // namespace

const Value& Delivery::payload() {
  if (!payload_) payload_ = engine::parse_payload(message.payload);
  return *payload_;
}

const Value& Delivery::object() {
  if (payload().is_object()) return payload();
  throw expr::Error{"the payload is not a JSON object: " + expr::describe(payload())};
}

Formula::Formula(const Value& source, const std::vector<std::string>& parameters) {
  if (!source.is_string()) return;
  program_ = compiled(source.as_text(), parameters);
  paths_ = payload_paths(source.as_text());
}

Value Formula::operator()(std::initializer_list<Value> arguments) const {
  static const expr::Zone utc;
  thread_local expr::Machine machine;
  expr::LoneHost host{0, utc, 0};
  return machine.run(*program_, host, std::span{arguments.begin(), arguments.size()}, kInstructions);
}

News Formula::read(const Value& payload, const std::string& topic) const {
  const Value given = has_null(payload) ? expr::freeze(with_unknowns(payload)) : payload;
  const auto is_there = [&](const std::vector<std::string>& path) {
    const Value* value = &given;
    for (const std::string& name : path) value = value->is_unknown() ? value : &(*value)[name];
    return !value->is_null();
  };
  if (!paths_.empty() && std::ranges::none_of(paths_, is_there)) {
    if (!given.is_object()) throw expr::Error{"the payload is not a JSON object: " + expr::describe(payload)};
    return {};
  }
  const Value result = (*this)({given, topic});
  News news{.state = result.is_object() ? result["state"] : result, .is_report = !result.is_null()};
  for (const auto& [name, value] : result.members()) {
    if (is_free_name(name.as_text())) news.attributes.put(name.as_text(), value);
  }
  return news;
}

Value describe_as(std::string_view device_class, bool takes_commands) {
  return Attributes{}
      .add("class", device_class.empty() ? Value{} : Value{device_class})
      .put("read_only", takes_commands ? Value{} : Value{true})
      .take();
}

Value switch_state(const Value& word) {
  const std::string text = word.is_string() && word.as_text().size() <= 3 ? expr::to_lower(word.as_text()) : "";
  return text == "on" || text == "off" ? Value{text == "on"} : Value{};
}

}  // namespace lamplighter::adapters::mqtt
