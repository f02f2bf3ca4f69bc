// The commands that ask the hubs.

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <set>

#include "cli/commands.hpp"
#include "config/analysis/meaning.hpp"
#include "expr/convert.hpp"
#include "expr/freeze.hpp"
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

/// `Kitchen` says little of a player, so the first part of an id like `media_player.kitchen` is added to it. A sensor's
/// own name says what it measures.
std::string label_of(const std::string& id, const Value& name, bool has_domain) {
  if (!name.is_string()) return id;
  std::string label{name.as_text()};
  const std::string domain = id.substr(0, id.find('.'));
  const std::string kind = domain == "input_boolean" ? "switch" : domain.substr(domain.rfind('_') + 1);
  const bool says_it = !has_domain || kind == "sensor" || expr::to_lower(label).find(kind) != std::string::npos;
  return says_it ? label : label + ' ' + (kind == "panel" ? "alarm" : kind);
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
  // This is what one asks while the devices are still wrong.
  config::LoadOptions options = installation.load_options();
  config::Loaded read = config::load_house(path, options);
  options.has_only_settings = true;
  if (!read.house) read = config::load_house(path, options);
  if (!read.house) throw std::runtime_error{read.report};
  const std::shared_ptr<const config::House>& loaded = read.house;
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
      const bool has_domain = house.adapters[house.adapter_named(adapter)].has_dotted_ids;
      const std::string label = label_of(native, device.attributes["name"], has_domain);
      text +=
          fmt::format("  {}{}: {}  # {}\n", is_named ? "# " : "",
                      is_named ? house.entities[known].name : free_name(label, taken), in_yaml(id), remark_on(device));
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
  Value hubs = Value::object();
  for (const auto& [adapter, offer] : offers) {
    if (!offer.problem.empty()) continue;
    Value devices = Value::object();
    for (const auto& [id, device] : offer.devices)
      devices.as_object().set(id, config::describe_device(device.state, device.attributes));
    hubs.as_object().set(adapter,
                         Value::object({{"devices", std::move(devices)},
                                        {"catalogue", offer.catalogue},
                                        {"lists_all", house->adapters[house->adapter_named(adapter)].shows_health}}));
  }
  // What needs no hub has been told already.
  const std::vector<config::Diagnostic> told = config::check_meaning(*house, {});
  for (const config::Diagnostic& each : config::check_meaning(*house, expr::freeze(std::move(hubs)))) {
    const auto is_same = [&](const config::Diagnostic& other) {
      return other.place == each.place && other.problem == each.problem;
    };
    if (std::ranges::any_of(told, is_same)) continue;
    each.is_warning ? diagnostics.warning(each.place, each.problem, each.hint)
                    : diagnostics.error(each.place, each.problem, each.hint);
  }
  fmt::print(stderr, "{}", diagnostics.render(house->sources, house->unloggable));
  return diagnostics.error_count();
}

}  // namespace lamplighter::cli
