#include "importer/report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "expr/convert.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "importer/house/yaml_writer.hpp"
#include "importer/import.hpp"

namespace lamplighter::importer {
namespace {

using Form = Entry::Form;

constexpr std::size_t kMostNamed = 4;

std::string sentence(std::string clause) {
  if (!clause.empty()) clause[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(clause[0])));
  return clause.empty() ? clause : clause + '.';
}

/// What Lamplighter's own way of writing it would gain.
Value gains_of(const Value& definitions) {
  const auto has = [&](const char* key, const std::function<bool(const std::string&)>& fits) {
    return has_part(definitions,
                    [&](const Value& each) { return has_key(each, key) && fits(expr::to_text(each[key])); });
  };
  expr::Items gains;
  if (has("changed", [](const std::string& text) { return text.find(".hub_state") != std::string::npos; }))
    gains.emplace_back(
        "Without `.hub_state`, a device that drops out and comes back unchanged would not fire it, nor restart a "
        "`for`.");
  if (has("service", [](const std::string& text) { return text.ends_with(".turn_off") || text == "lock.lock"; }))
    gains.emplace_back(
        "With `turn_off` or `set` in place of `call`, the command is confirmed, and an off is sent again after an "
        "outage.");
  if (has("mode", [](const std::string& text) { return text == "ignore"; }) &&
      has("delay", [](const std::string& /*text*/) { return true; }))
    gains.emplace_back(
        "With `mode: restart`, a trigger during the delay would start it again, where now it is dropped.");
  return Value::array(std::move(gains));
}

Value item_of(const Entry& entry) {
  const Item& item = *entry.item;
  const Translated& ours = entry.translated;
  const bool is_left = entry.form == Form::left;
  std::string reason = is_left || entry.form == Form::with_all_assisted
                           ? sentence(entry.reason)
                           : sentence(fmt::format("{}", fmt::join(ours.assistance, "; ")));
  if (entry.form == Form::rule && !entry.reason.empty())
    reason +=
        fmt::format("{}Its blueprint is written out, and is no pack: {}.", reason.empty() ? "" : " ", entry.reason);
  for (const std::string& each : is_left ? Differences{} : ours.differences)
    reason += (reason.empty() ? "" : " ") + each;
  return Value::object(
      {{"name", item.name()},
       {"kind", item.kind == Item::Kind::script ? "script" : "automation"},
       {"result", is_left                   ? "left"
                  : ours.assistance.empty() ? "native"
                                            : "assisted"},
       {"reason", reason},
       {"source", item.line == 0 ? item.file : fmt::format("{}:{}", item.file, item.line)},
       {"entity_id", item.entity_id},
       {"rule", is_left ? Value{} : Value{entry.form == Form::pack ? entry.name + ".automation" : entry.name}},
       {"file", is_left ? Value{} : Value{entry.file}},
       {"assistance", is_left ? Value::array() : Value::array({ours.assistance.begin(), ours.assistance.end()})},
       {"differences", is_left ? Value::array() : Value::array({ours.differences.begin(), ours.differences.end()})},
       {"gains", gains_of(is_left ? Value{} : ours.definitions)},
       {"original", to_yaml(item.config)}});
}

Value kept_item(const Entry& entry, const Value& earlier) {
  const auto found = std::ranges::find_if(earlier["items"].items(), [&](const Value& each) {
    return same_data(each["entity_id"], entry.item->entity_id) && !each["rule"].is_null();
  });
  const Value now = item_of(entry);
  Value item = Value::object();
  for (const auto& [key, value] : (found == earlier["items"].items().end() ? now : *found).members())
    item.as_object().set(key, value);
  if (found == earlier["items"].items().end()) item.as_object().set("rule", {});
  item.as_object().set(
      "reason",
      fmt::format("It is in {} already, which stays as it is.{}", entry.holder,
                  same_data(item["original"], now["original"]) ? "" : " It has changed in Home Assistant since."));
  item.as_object().set("file", entry.holder);
  item.as_object().set("kept", true);
  return item;
}

/// Each text once, with the items that have it.
std::string grouped(const char* heading, const expr::Items& items,
                    const std::function<expr::Items(const Value&)>& texts_of, std::size_t most) {
  std::map<std::string, std::vector<std::string>> groups;
  for (const Value& item : items) {
    for (const Value& text : texts_of(item))
      groups[expr::to_text(text)].push_back(
          fmt::format("{} ({})", expr::to_text(item["name"]), expr::to_text(item["source"])));
  }
  std::string text = groups.empty() ? "" : fmt::format("\n{}\n", heading);
  for (const auto& [reason, names] : groups) {
    text += fmt::format("  {}{}\n", expr::escape_controls(reason), most == 0 ? fmt::format(" ({})", names.size()) : "");
    for (std::size_t at = 0; at < std::min(names.size(), most); ++at)
      text += fmt::format("    - {}\n", expr::escape_controls(names[at]));
    if (names.size() > most && most > 0) text += fmt::format("    - and {} more\n", names.size() - most);
  }
  return text;
}

}  // namespace

Value report_of(const std::vector<Entry>& entries, const std::vector<std::string>& notes, const Value& earlier) {
  expr::Items items;
  for (const Entry& entry : entries) items.push_back(entry.holder.empty() ? item_of(entry) : kept_item(entry, earlier));
  return Value::object(
      {{"items", Value::array(std::move(items))}, {"notes", Value::array({notes.begin(), notes.end()})}});
}

std::string report_in_words(const Value& report) {
  const expr::Items& items = report["items"].items();
  std::string text;
  for (const char* kind : {"automation", "script"}) {
    const auto count = [&](const char* result) {
      return std::ranges::count_if(
          items, [&](const Value& each) { return same_data(each["kind"], kind) && same_data(each["result"], result); });
    };
    const auto all = count("native") + count("assisted") + count("left");
    text += fmt::format("{} {}{}: {} native, {} assisted by Home Assistant, {} left.\n", all, kind, all == 1 ? "" : "s",
                        count("native"), count("assisted"), count("left"));
  }
  const auto reason_if = [](const char* key, const Value& wanted) {
    return [key, wanted](const Value& each) {
      return same_data(each[key], wanted) ? expr::Items{each["reason"]} : expr::Items{};
    };
  };
  const auto listed = [](const char* key) {
    return [key](const Value& each) { return each["kept"].is_null() ? each[key].items() : expr::Items{}; };
  };
  text += grouped("Left in Home Assistant:", items, reason_if("result", "left"), SIZE_MAX);
  text += grouped("Not imported again:", items, reason_if("kept", true), kMostNamed);
  text += grouped("Assisted, because:", items, listed("assistance"), kMostNamed);
  text +=
      grouped("May differ. Each of these is also a comment above its rule:", items, listed("differences"), kMostNamed);
  text += grouped("The rules do what Home Assistant does. Once they have taken over, you could improve on that:", items,
                  listed("gains"), 0);
  if (!report["notes"].items().empty()) text += "\nAlso:\n";
  for (const Value& note : report["notes"].items()) text += "  " + expr::escape_controls(expr::to_text(note)) + '\n';
  return text;
}

}  // namespace lamplighter::importer
