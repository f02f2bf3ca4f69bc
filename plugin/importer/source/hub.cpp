// Reads the automations and scripts of a running Home Assistant.

#include <fmt/core.h>

#include <algorithm>

#include "expr/convert.hpp"
#include "expr/text/unicode.hpp"
#include "importer/source/home.hpp"
#include "importer/templates/translator.hpp"

namespace lamplighter::importer {
namespace {

bool is_key_of_secret(std::string_view key) {
  const std::string name = expr::to_lower(key);
  const auto ends = [&](std::string_view word) { return name == word || name.ends_with('_' + std::string{word}); };
  return std::ranges::any_of(std::array{"code", "usercode", "pin", "password", "passphrase", "token", "key", "secret",
                                        "webhook_id", "authorization"},
                             ends);
}

/// The hub has put the secrets in already, so they are known only by the keys that they stand under.
Value without_secrets(const Value& value, const std::string& owner, Home& home) {
  return with_parts_replaced(value, [&](const Value& part) -> std::optional<Value> {
    if (!part.is_object()) return std::nullopt;
    Value copy = Value::object();
    for (const auto& [key, member] : part.members()) {
      const bool has_login = member.is_string() && member.as_text().find("://") != std::string_view::npos &&
                             (member.as_text().find('@') != std::string_view::npos ||
                              member.as_text().find('?') != std::string_view::npos);
      if (is_template(member) || (!member.is_string() && !member.is_number()) ||
          (!has_login && !is_key_of_secret(key.as_text()))) {
        copy.as_object().set(key, without_secrets(member, owner, home));
        continue;
      }
      const std::string stem = fmt::format("{}_{}", owner, slug_of(key.as_text()));
      std::string name = stem;
      for (int number = 2; !same_data(home.secrets.try_emplace(name, member).first->second, member); ++number)
        name = fmt::format("{}_{}", stem, number);
      copy.as_object().set(key, tagged(kSecretTag, name));
    }
    return copy;
  });
}

}  // namespace

Home read_hub(const AskHub& ask) {
  Home home;
  const Value registry = ask(Value::object({{"type", "config/entity_registry/list"}}));
  for (const Value& each : registry.items())
    home.entity_ids[expr::to_text(each["id"])] = expr::to_text(each["entity_id"]);
  const Value states = ask(Value::object({{"type", "get_states"}}));
  for (const Value& state : states.items()) {
    const std::string id = expr::to_text(state["entity_id"]);
    const std::string domain = id.substr(0, id.find('.'));
    // The hub remembers one that has been deleted from its files.
    if ((domain != "automation" && domain != "script") || expr::to_truth(state["attributes"]["restored"])) continue;
    Value config = ask(Value::object({{"type", domain + "/config"}, {"entity_id", id}}))["config"];
    if (config.is_null()) config = tagged(kMissingTag, "Home Assistant does not have its text");
    home.items.push_back({domain == "script" ? Item::Kind::script : Item::Kind::automation, id,
                          without_secrets(config, id.substr(domain.size() + 1), home), domain + "s.yaml"});
  }
  std::ranges::sort(home.items, {}, &Item::entity_id);
  if (!home.items.empty()) {
    home.notes.emplace_back(
        "A running Home Assistant does not say which values are secrets. Codes, passwords, tokens, keys and addresses "
        "with "
        "a login or a query went into secrets.yaml. Look through the files before you share them.");
  }
  return home;
}

}  // namespace lamplighter::importer
