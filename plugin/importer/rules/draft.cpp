#include "importer/rules/draft.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <cmath>

#include "expr/convert.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "expr/time/time_text.hpp"
#include "model/keys.hpp"

namespace lamplighter::importer {
namespace {

using Type = Term::Type;

/// The hub's services take these as text, even if it reads as a number or as JSON.
constexpr std::string_view kTextKeys =
    "message title payload topic option name text subject tag url notification_id service entity_id";
/// Jinja's own names, which no caller of a script gives.
constexpr std::string_view kGlobalNames = "states pi e tau context";

bool is_worked_out(const Value& given) {
  return has_part(given, [](const Value& each) {
    return is_template(each) || is_tagged(each) ||
           std::ranges::any_of(each.members(), [](const expr::Member& member) { return is_template(member.key); });
  });
}

Value substitution(const Term& term) { return tagged(kCodeTag, "${{ " + term.code + " }}"); }

/// Our loader would take some text for a substitution, or for a slip.
std::string escaped(std::string_view text) {
  const bool has_braces = text.find("${") != std::string_view::npos || text.find("{{") != std::string_view::npos ||
                          text.find("{%") != std::string_view::npos || text.ends_with('$');
  return has_braces ? "${{ " + constant_term(text).code + " }}" : std::string{text};
}

Value constant_field(const Value& value) {
  return with_parts_replaced(value, [](const Value& part) {
    return part.is_string() ? std::optional{Value{escaped(part.as_text())}} : std::nullopt;
  });
}

/// The words that follow `before` in a template.
std::set<std::string> words_after(const std::string& before, const std::string& source) {
  std::set<std::string> words;
  const RE2 pattern{R"((?:^|[^\w.]))" + RE2::QuoteMeta(before) + R"(([A-Za-z_]\w*))"};
  re2::StringPiece rest{source};
  for (std::string word; RE2::FindAndConsume(&rest, pattern, &word);) words.insert(word);
  return words;
}

std::string templates_in(const Value& given) {
  std::string all;
  has_part(given, [&](const Value& each) {
    if (is_template(each)) (all += each.as_text()) += ' ';
    return false;
  });
  return all;
}

double number_in(const Value& value) {
  const std::optional<double> number = value.is_number()   ? value.as_number()
                                       : value.is_string() ? expr::parse_decimal(expr::trim(value.as_text()))
                                                           : std::nullopt;
  if (!number) throw Unsupported{expr::describe(value) + " is no length of time"};
  return *number;
}

}  // namespace

std::optional<Term> Variables::find(const std::string& name) {
  const auto found = bindings_.find(name);
  if (found != bindings_.end() && !found->second.code.empty()) return found->second;
  if (found == bindings_.end() && (!takes_any_ || config::lists_word(kGlobalNames, name))) return std::nullopt;
  findings_.unset_variables.insert(name);
  return Term{.code = local_name(name), .may_be_undefined = true};
}

const std::string& Variables::local_name(const std::string& name) {
  const auto [found, is_new] = local_names_.try_emplace(name);
  return is_new ? found->second = setting_.new_name(name) : found->second;
}

void Variables::assign(const std::string& name, const Term& value) {
  Term& own = bindings_[name] = renamed(value, local_name(name));
  own.is_settled = true;
}

void Variables::loosen(const std::set<std::string>& names) {
  for (const std::string& name : names) {
    Term& own = bindings_[name];
    // One with no code has never been set for sure.
    if (!own.code.empty()) own = {.code = local_name(name), .may_be_undefined = own.may_be_undefined};
  }
}

Term Draft::tag(const Value& given) {
  if (is_tagged(given, kMissingTag))
    throw Unsupported{"a part of it could not be read: " + expr::to_text(given[kMissingTag])};
  if (is_tagged(given, kSecretTag)) {
    const std::string name = expr::to_text(given[kSecretTag]);
    const Value& value = home.secrets.at(name);
    if (value.is_container() || is_template(value))
      throw Unsupported{"the secret " + name + " is a list, a map or a template"};
    secret_constants.insert(name);
    const Term text{.code = constant_for_secret(name), .type = Type::text, .is_settled = true};
    return value.is_number() || value.is_bool() ? call("parseJSON", {text}, constant_term(value).type) : text;
  }
  const auto found = parameters.find(expr::to_text(given[kInputTag]));
  if (found == parameters.end()) throw Unsupported{"it has an !input outside a blueprint"};
  const auto& [name, type, is_entity] = found->second;
  return {.code = is_entity ? name + ".id" : name,
          .type = type,
          .entity = is_entity ? name : "",
          .is_trimmed = is_entity,
          .is_settled = true};
}

Translation Draft::translated(const Value& given, Questions questions, Use use) {
  const Setting before = setting;
  try {
    if (assists_all) throw Unsupported{"our translation of a template did not load"};
    return translate_template(
        given.as_text(), use, [this](const std::string& name) { return variables.find(name); }, setting);
  } catch (const Unsupported& reason) {
    if (questions == nullptr) throw;
    setting = before;
    const Term answer = ask("template", given, reason.what(), questions, use <= Use::text);
    Term value = plain_member(answer, "value");
    value.is_settled = true;
    if (use <= Use::text) return {value};
    return {choice(plain_member(answer, "ok", Type::truth), call("ha_is_true", {value}, Type::truth),
                   {"unknown", Type::truth})};
  }
}

Term Draft::term(const Value& given, Questions questions, Use use) {
  if (is_template(given)) return translated(given, questions, use).term;
  if (is_tagged(given)) return tag(given);
  if (!is_worked_out(given)) return constant_term(given);
  std::vector<Term> items;
  for (const Value& item : given.items()) items.push_back(term(item, questions));
  if (given.is_array()) return list_of(items);
  std::vector<std::string> members;
  for (const auto& [key, member] : given.members()) {
    const std::string name = is_template(key)
                                 ? '[' + as_text(term(key, questions, Use::text), setting.differences).code + ']'
                                 : constant_term(key).code;
    members.push_back(name + ": " + term(member, questions).code);
  }
  return {fmt::format("{{{}}}", fmt::join(members, ", ")), Type::map};
}

Value Draft::field(const Value& given, Questions questions, std::string_view key) {
  if (is_template(given)) {
    const auto [whole, pieces] =
        translated(given, questions, config::lists_word(kTextKeys, key) ? Use::text : Use::value);
    if (whole.constant && whole.code == constant_term(*whole.constant).code) return constant_field(*whole.constant);
    std::string text;
    for (const Term& each : pieces)
      text += each.constant ? escaped(expr::to_text(*each.constant)) : "${{ " + each.code + " }}";
    return pieces.size() > 1 ? Value{text} : substitution(whole);
  }
  if (is_tagged(given, kSecretTag)) {
    const Value& value = home.secrets.at(expr::to_text(given[kSecretTag]));
    if (value.is_null() || (value.is_string() && !is_template(value))) return given;
  }
  if (is_tagged(given) ||
      std::ranges::any_of(given.members(), [](const expr::Member& each) { return is_template(each.key); }))
    return substitution(term(given, questions));
  if (!given.is_container()) return constant_field(given);
  Value copy = given.is_array() ? Value::array() : Value::object();
  for (const Value& item : given.items()) copy.as_array().edit().push_back(field(item, questions));
  for (const auto& [name, member] : given.members())
    copy.as_object().set(name, field(member, questions, name.as_text()));
  return copy;
}

Value Draft::duration(const Value& given, Questions questions) {
  const std::optional<double> length = constant_duration(given);
  if (length && *length < 0) throw Unsupported{"it has a negative length of time"};
  if (length) return expr::format_duration(expr::to_integer(std::round(*length)));
  return "${{ " + call("ha_duration", {term(given, questions)}, Type::integer).code + " }}ms";
}

Value Draft::definition(const Value& given) {
  return with_parts_replaced(given, [&](const Value& part) -> std::optional<Value> {
    if (part.is_string() && part.as_text().find("${{") != std::string_view::npos) return escaped(part.as_text());
    return is_tagged(part) ? std::optional{field(part, nullptr)} : std::nullopt;
  });
}

std::optional<std::string> Draft::entity(const Value& given) const {
  if (const auto found = parameters.find(expr::to_text(given[kInputTag]));
      is_tagged(given, kInputTag) && found != parameters.end())
    return found->second.is_entity ? std::optional{found->second.name} : std::nullopt;
  std::string id = given.is_string() ? expr::to_lower(expr::trim(given.as_text())) : "";
  if (const auto found = home.entity_ids.find(id); found != home.entity_ids.end()) id = found->second;
  return is_entity_id(id) ? std::optional{setting.hub + '>' + id} : std::nullopt;
}

std::optional<std::vector<std::string>> Draft::entities(const Value& given) const {
  expr::Items items = one_or_many(given);
  if (given.is_string()) {
    std::vector<std::string> parts;
    boost::split(parts, given.as_text(), [](char each) { return each == ','; });
    items.assign(parts.begin(), parts.end());
  }
  std::vector<std::string> found;
  for (const Value& each : items) {
    const std::optional<std::string> name = entity(each);
    if (!name) return std::nullopt;
    found.push_back(*name);
  }
  return found.empty() ? std::nullopt : std::optional{found};
}

/// As much of `trigger` or the like as the templates name.
Term Draft::snapshot(const Term& value, const std::string& path, const std::string& source) {
  if (value.is_data()) return value;
  if (value.type != Type::record && value.type != Type::state)
    throw Unsupported{fmt::format("the hub would need {}, which we cannot send it", path)};
  // Only a test of whether it is there needs none of its members.
  if (RE2::PartialMatch(source, R"((?:^|[^\w.]))" + RE2::QuoteMeta(path) + R"(\s*(?:\[|\||\)|,|~|-?\}\}))") &&
      path != "wait" && path != "repeat") {
    setting.differences.insert(
        fmt::format("A template takes {} as a whole, which the rule has in another form.", path));
    return {value.code};
  }
  std::vector<std::string> members;
  for (const std::string& name : words_after(path + '.', source))
    members.push_back(fmt::format(
        "{}: {}", constant_term(name).code,
        snapshot(member_of(value, constant_term(name), setting), fmt::format("{}.{}", path, name), source).code));
  // An empty map would be false.
  if (members.empty()) members.emplace_back("is_there: true");
  const Term whole = call("ha_only_defined", {{fmt::format("{{{}}}", fmt::join(members, ", "))}}, Type::any);
  return value.may_be_undefined ? choice(as_truth(value), whole, {value.code}) : whole;
}

Value Draft::variables_for(const Value& given) {
  const std::string source = templates_in(given);
  Value named = Value::object();
  bool may_be_undefined = false;
  std::vector<std::string> members;
  for (const std::string& name : words_after("", source)) {
    const std::optional<Term> value = variables.has(name) ? variables.find(name) : std::nullopt;
    if (!value || (!value->is_data() && name != "trigger" && source.find(name + '.') == std::string::npos &&
                   source.find(name + '[') == std::string::npos))
      continue;
    const Term sent = snapshot(*value, name, source);
    may_be_undefined |= value->may_be_undefined;
    named.as_object().set(name, substitution(sent));
    members.push_back(fmt::format("{}: {}", constant_term(name).code, sent.code));
  }
  if (members.empty()) return {};
  return may_be_undefined
             ? substitution(call("ha_only_defined", {{fmt::format("{{{}}}", fmt::join(members, ", "))}}, Type::map))
             : named;
}

Term Draft::ask(const char* key, const Value& given, const std::string& reason, Questions questions,
                bool stops_on_failure) {
  if (questions == nullptr) throw Unsupported{reason};
  const Value question = Value::object({{key, definition(given)}});
  if (const Value named = variables_for(given); !named.is_null()) question.as_object().set("variables", named);
  if (given.is_string()) question.as_object().set("strict", false);
  if (templates_in(given).find("random") != std::string::npos) setting.differences.insert(kDrawsAtRandom);
  const std::string name = setting.new_name("answer");
  const Value action = Value::object({{"ask", question}, {"result", name}});
  if (stops_on_failure)
    action.as_object().set(
        "else",
        Value::array({Value::object({{"script", code(call("err", {plain_member({name}, "error")}, Type::any))}})}));
  questions->push_back(action);
  assistance.insert(reason);
  return {name, Type::map};
}

std::optional<double> constant_duration(const Value& given) {
  if (is_worked_out(given)) return std::nullopt;
  double length = 0;
  for (const auto& [unit, count] : given.members()) {
    const std::string_view name = unit.as_text();
    const expr::Millis each = name == "days"           ? expr::kDay
                              : name == "hours"        ? expr::kHour
                              : name == "minutes"      ? expr::kMinute
                              : name == "seconds"      ? expr::kSecond
                              : name == "milliseconds" ? 1
                                                       : 0;
    if (each == 0) throw Unsupported{expr::describe(unit) + " is no unit of time"};
    length += number_in(count) * static_cast<double>(each);
  }
  if (given.is_object()) return length;
  const std::string text = expr::to_text(given);
  if (text.find(':') == std::string::npos) return number_in(given) * expr::kSecond;
  std::vector<std::string> parts;
  boost::split(parts, text.substr(text.find_first_of("+-") == 0 ? 1 : 0), [](char each) { return each == ':'; });
  if (parts.size() > 3) throw Unsupported{expr::describe(given) + " is no length of time"};
  for (std::size_t at = 0; at < parts.size(); ++at) length += number_in(parts[at]) * expr::kHour / std::pow(60, at);
  return text.starts_with('-') ? -length : length;
}

std::string constant_for_secret(const std::string& secret) { return free_name("secret_" + secret); }

bool is_enabled(const Value& part) {
  const Value& given = part["enabled"];
  if (!given.is_null() && !given.is_bool()) throw Unsupported{"whether a part of it is enabled is worked out"};
  return given.is_null() || given.as_bool();
}

}  // namespace lamplighter::importer
