#include "adapters/home_assistant/catalogue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "adapters/home_assistant/domains.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/text/suggest.hpp"
#include "expr/text/unicode.hpp"
#include "model/keys.hpp"

namespace lamplighter::adapters::hass {
namespace {

/// Their services take whatever the user's own script does, or pass it on.
constexpr std::string_view kOpenDomains =
    "script rest_command shell_command python_script pyscript notify homeassistant";

/// The fields that services take and do not describe. With any of them, what they describe as required is not.
constexpr auto kUndescribed = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"media_player.play_media", "media_content_id media_content_type extra"},
    {"light.toggle", "brightness_step brightness_step_pct"},
    {"automation.trigger", "variables"},
    {"automation.reload", "id"},
    {"remote.turn_off", "activity"},
    {"remote.toggle", "activity"},
    {"device_tracker.see", "attributes battery_status consider_home hostname source_type"},
    {"fan.set_direction", ""},
});

/// A section has fields of its own.
void collect_fields(const Value& described, expr::Items& all, expr::Items& required) {
  for (const auto& [name, field] : described.members()) {
    if (field["fields"].is_object()) {
      collect_fields(field["fields"], all, required);
      continue;
    }
    all.push_back(name);
    if (expr::to_truth(field["required"]) && field["default"].is_null()) required.push_back(name);
  }
}

/// The domains of the entities that a service acts on; none if it takes any.
expr::Items domains_of(const Value& target) {
  expr::Items domains;
  for (const Value& filter : target["entity"].items()) {
    if (filter["domain"].items().empty()) return {};
    domains.insert(domains.end(), filter["domain"].items().begin(), filter["domain"].items().end());
  }
  return domains;
}

Value describe_service(std::string_view name, const Value& service) {
  const std::string_view domain = domain_of(name);
  expr::Items fields;
  expr::Items required;
  collect_fields(service["fields"], fields, required);
  const bool is_open =
      (fields.empty() && service["target"].is_null()) || std::ranges::count(config::words_of(kOpenDomains), domain) > 0;
  for (const std::string_view each : config::words_of("entity_id area_id floor_id label_id device_id exclude"))
    fields.emplace_back(each);
  for (const auto& [own, more] : kUndescribed) {
    if (own != name) continue;
    required.clear();
    for (const std::string_view each : config::words_of(more)) fields.emplace_back(each);
  }
  // Nobody holds an integration of a third party to its description.
  const bool is_strict = std::ranges::count(config::words_of(known_domains()), domain) > 0 && domain != "homeassistant";
  return Value::object({{"fields", Value::array(std::move(fields))},
                        {"required", Value::array(std::move(required))},
                        {"open", is_open},
                        {"strict", is_strict},
                        {"domains", Value::array(domains_of(service["target"]))},
                        {"answers", service["response"].is_object()}});
}

}  // namespace

void Catalogue::set_services(const Value& domains) {
  Value all = Value::object();
  for (const auto& [domain, services] : domains.members()) {
    for (const auto& [name, service] : services.members()) {
      const std::string full = fmt::format("{}.{}", domain.as_text(), name.as_text());
      all.as_object().set(full, describe_service(full, service));
    }
  }
  services_ = domains.is_object() ? expr::freeze(std::move(all)) : Value{};
}

void Catalogue::set_places(const Registries& registries) {
  places_.clear();
  const auto read = [&](std::string_view key, const Value& list, const char* id) {
    if (list.is_array()) places_[key] = {};
    for (const Value& row : list.items())
      places_[key].push_back(
          {text_of(row[id]), text_of(row[row["name_by_user"].is_string() ? "name_by_user" : "name"])});
  };
  read("area", registries.areas, "area_id");
  read("floor", registries.floors, "floor_id");
  read("label", registries.labels, "label_id");
  read("device", registries.devices, "id");
}

Value Catalogue::target_of(const Value& fields) const {
  Attributes target;
  for (const std::string_view key : config::kHubTargets) {
    const auto places = places_.find(key);
    expr::Items ids;
    for (const Value& given : fields[key].items()) {
      const std::string name = text_of(given);
      if (places == places_.end() || std::ranges::count(places->second, name, &Place::id) > 0) {
        ids.push_back(given);
        continue;
      }
      const std::size_t before = ids.size();
      expr::Suggestion suggestion{name};
      for (const Place& place : places->second) {
        suggestion.consider(place.name);
        if (expr::to_lower(place.name) == expr::to_lower(name)) ids.emplace_back(place.id);
      }
      if (ids.size() == before)
        throw expr::Error{
            fmt::format("it has no {} {}; {}", key, expr::describe(given), suggestion.hint("nothing was done"))};
      if (ids.size() > before + 1)
        throw expr::Error{fmt::format("more than one {} is named {}; give its id", key, expr::describe(given))};
    }
    if (!ids.empty()) target.add(fmt::format("{}_id", key), Value::array(std::move(ids)));
  }
  return target.take();
}

Value Catalogue::to_value(const std::vector<std::string>& notifiers, const Value& problems) const {
  Attributes all;
  all.add("services", services_).add("problems", problems);
  for (const auto& [key, places] : places_) {
    expr::Items names;
    for (const Place& place : places) {
      names.emplace_back(place.name);
      if (expr::to_lower(place.name) != place.id) names.emplace_back(place.id);
    }
    all.add(key, Value::array(std::move(names)));
  }
  expr::Items names;
  const auto add = [&](std::string_view id) {
    if (domain_of(id) == "notify" && id != "notify.send_message") names.emplace_back(id.substr(id.find('.') + 1));
  };
  std::ranges::for_each(notifiers, add);
  for (const expr::Member& service : services_.members()) add(service.key.as_text());
  if (services_.is_object()) all.add("notifiers", Value::array(std::move(names)));
  return all.take();
}

}  // namespace lamplighter::adapters::hass
