// The commands that ask the hubs.

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <set>

#include "cli/commands.hpp"
#include "expr/convert.hpp"
#include "expr/json.hpp"
#include "expr/syntax/lexer.hpp"
#include "expr/text/suggest.hpp"
#include "expr/text/unicode.hpp"
#include "host/survey.hpp"

namespace lamplighter::cli {
namespace {

using expr::Value;

std::map<std::string, host::Offer> ask_hubs(const Installation& installation,
                                            const std::shared_ptr<const config::House>& house) {
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  return host::survey(house, installation.adapters);
}

/// A name that rules can use, and that nothing else has.
std::string free_name(std::string_view label, std::set<std::string>& taken) {
  std::string name;
  const std::string lower = expr::normalise_name(expr::to_lower(label));
  for (std::size_t at = 0; at < lower.size() && name.size() < 60;) {
    const char32_t character = expr::next_character(lower, at);
    if (expr::continues_name(character) && character != '_' && character != '$') {
      expr::append_character(name, character);
    } else if (!name.empty() && name.back() != '_') {
      name += '_';
    }
  }
  if (name.ends_with('_')) name.pop_back();
  if (!expr::is_name(name) || expr::is_keyword(name) || name == "trigger") name.insert(0, "device_");
  std::string unique = name;
  for (int number = 2; !taken.insert(unique).second; ++number) unique = fmt::format("{}_{}", name, number);
  return unique;
}

std::string in_yaml(const std::string& id) {
  const auto is_plain = [](char byte) {
    return expr::digit_value(byte) < 36 || std::string_view{"_.>/-"}.find(byte) != std::string_view::npos;
  };
  return std::ranges::all_of(id, is_plain) ? id : expr::to_json(id);
}

std::string remark_on(const host::Offer::Device& device) {
  std::string remark = device.state.is_absent() ? "unknown"
                       : device.state.is_bool() ? (device.state.as_bool() ? "on" : "off")
                                                : expr::describe(device.state);
  if (device.state.is_number() && device.attributes["unit"].is_string())
    remark += ' ' + expr::to_text(device.attributes["unit"]);
  for (const char* key : {"class", "area"}) {
    if (device.attributes[key].is_string()) remark += ", " + expr::to_text(device.attributes[key]);
  }
  remark = expr::on_one_line(std::move(remark));
  return remark;
}

}  // namespace

int entities(const Installation& installation, const fs::path& path) {
  const std::shared_ptr<const config::House> loaded = installation.load(path);
  const config::House& house = *loaded;
  const std::map<std::string, host::Offer> offers = ask_hubs(installation, loaded);
  if (offers.empty()) throw std::runtime_error{path.string() + " has no adapter for a hub"};
  std::set<std::string> taken;
  for (const auto* names : {&house.entity_ids, &house.variable_ids}) {
    for (const auto& [name, id] : *names) taken.insert(name.substr(0, name.find('.')));
  }
  int status = kFine;
  std::string text = "devices:\n";
  for (const auto& [adapter, offer] : offers) {
    if (!offer.problem.empty()) {
      fmt::print(stderr, "error: {}: {}\n", adapter, offer.problem);
      status = kFault;
    }
    for (const auto& [native, device] : offer.devices) {
      const std::string id = fmt::format("{}>{}", adapter, native);
      const config::EntityId known = config::id_in(house.entity_ids, id);
      const bool is_named = known != config::kNone && house.entities[known].name != id;
      const Value& label = device.attributes["name"];
      text += fmt::format(
          "  {}{}: {}  # {}\n", is_named ? "# " : "",
          is_named ? house.entities[known].name : free_name(label.is_string() ? label.as_text() : native, taken),
          in_yaml(id), remark_on(device));
    }
  }
  fmt::print("{}", house.secrets.redact(std::move(text)));
  return status;
}

std::size_t check_online(const Installation& installation, const std::shared_ptr<const config::House>& house) {
  const std::map<std::string, host::Offer> offers = ask_hubs(installation, house);
  config::Diagnostics diagnostics;
  for (const auto& [adapter, offer] : offers) {
    if (!offer.problem.empty()) diagnostics.error({}, fmt::format("cannot ask {}: {}", adapter, offer.problem));
  }
  for (const config::Entity& entity : house->entities) {
    if (entity.is_virtual() || !house->adapters[entity.adapter].shows_health || entity.native_id() == config::kHealth)
      continue;
    const std::string& adapter = house->adapters[entity.adapter].name;
    const host::Offer& offer = offers.at(adapter);
    if (!offer.problem.empty() || offer.devices.contains(std::string{entity.native_id()})) continue;
    expr::Suggestion suggestion{entity.native_id()};
    for (const auto& [id, device] : offer.devices) suggestion.consider(id);
    diagnostics.error(entity.place, fmt::format("{} has no device {}", adapter, expr::in_quotes(entity.native_id())),
                      suggestion.hint("`lamplighter entities` lists what it has"));
  }
  fmt::print(stderr, "{}", diagnostics.render(house->sources, house->unloggable));
  return diagnostics.error_count();
}

}  // namespace lamplighter::cli
