// The routes behind set-up and the forms. The pages write the house's YAML themselves; these do what a page cannot.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "api/dashboard/files.hpp"
#include "api/dashboard/sample_house.hpp"
#include "api/routes.hpp"
#include "config/yaml/saving.hpp"
#include "config/yaml/yaml.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::api {
namespace {

constexpr std::size_t kLongestSecret = 4'000;
constexpr std::size_t kLongestSecretName = 100;

net::HttpResponse json_reply(std::string text) {
  return {200, {{"Content-Type", "application/json"}}, std::move(text)};
}

RestAnswer setup_state(const RestCall& call) {
  const auto [is_needed, needs_token, is_add_on] = call.dashboard->setup();
  Value state = Value::object({{"needed", is_needed}});
  if (call.caller.permission != Permission::admin) return json(call, state);
  Value sample = Value::object();
  for (const auto& [name, text] : sample_house()) sample.as_object().set(name, text);
  state.as_object().set("needs_token", needs_token);
  state.as_object().set("add_on", is_add_on);
  state.as_object().set("holder", call.caller.holder);
  state.as_object().set("sample", std::move(sample));
  return json(call, state);
}

/// Never changes a secret that is there: another file may use it.
net::HttpResponse store_secret(const std::filesystem::path& folder, const std::string& wanted,
                               const std::string& secret) {
  config::Sources sources;
  config::Diagnostics diagnostics;
  config::YamlReader yaml{sources, diagnostics};
  std::map<std::string, std::string> known;
  for (const std::filesystem::path& file : config::Files{}.secrets_in(folder)) {
    for (const config::Node* document : yaml.read({}, file, true)) {
      for (const auto& [key, value] : document->entries) known[key->text] = value->text;
    }
  }
  if (diagnostics.error_count() > 0) return net::error_response(409, "secrets.yaml has an error, so nothing was added");
  std::string name = wanted;
  for (int number = 2; known.contains(name) && known[name] != secret; ++number)
    name = fmt::format("{}_{}", wanted, number);
  if (!known.contains(name)) {
    const std::string text = config::secrets_with(folder, fmt::format("{}: {}\n", name, expr::to_json(secret)));
    int problem = config::keep_out_of_git(folder);
    if (problem == 0)
      problem = config::replace_file(std::filesystem::weakly_canonical(config::secrets_file_in(folder)), text, 0600);
    if (problem != 0)
      return net::error_response(503, "cannot write secrets.yaml: " + std::generic_category().message(problem));
  }
  return json_reply(expr::to_json(Value::object({{"name", name}})));
}

RestAnswer add_secret(const RestCall& call) {
  const Value body = body_of(call.request, true);
  if (!body["name"].is_string() || !body["value"].is_string())
    throw expr::Error{R"(the body is like {"name": "hass_token", "value": "..."})"};
  const std::string name{body["name"].as_text()};
  const std::string secret{body["value"].as_text()};
  if (!expr::is_name(name) || name.size() > kLongestSecretName)
    throw expr::Error{"a secret's name is up to 100 letters, digits and underscores"};
  if (secret.size() > kLongestSecret) throw expr::Error{"a secret is at most 4,000 bytes"};
  call.dashboard->use_disk([folder = folder_of_house(call.dashboard->places().house), name,
                            secret] { return store_secret(folder, name, secret); },
                           call.reply);
  return {.is_deferred = true};
}

RestAnswer try_hub(const RestCall& call) {
  const Value body = body_of(call.request, true);
  if (!body["house"].is_string()) throw expr::Error{R"(the body is like {"house": "adapters: ...", "secrets": {}})"};
  return in_other_process(call, "hub", Value::object({{"house", body["house"]}, {"secrets", body["secrets"]}}),
                          call.watch_client);
}

/// Of two packs with one name, the loader takes the one in the earlier folder.
net::HttpResponse list_packs(const std::vector<std::filesystem::path>& folders) {
  Value packs = Value::object();
  std::error_code absent;
  for (const std::filesystem::path& folder : folders) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator{folder, absent}) {
      const std::string name = entry.path().parent_path().lexically_relative(folder).string();
      if (entry.path().filename() == "pack.yaml" && packs[name].is_null())
        packs.as_object().set(name, expr::repair_utf8(config::decode_text(config::Files{}.read(entry.path()))));
    }
  }
  return json_reply(expr::to_json(packs, {}, SIZE_MAX));
}

RestAnswer shipped_packs(const RestCall& call) {
  call.dashboard->use_disk([folders = call.dashboard->places().packs] { return list_packs(folders); }, call.reply);
  return {.is_deferred = true};
}

constexpr auto kSetupRoutes = std::to_array<Route>({
    {"setup", kRead, Permission::none, setup_state, "Whether the house has yet to be set up; for an admin, how"},
    {"secrets", "POST", Permission::admin, add_secret,
     "Add a `value` to secrets.yaml, under `name` or, if that is taken, under a name like it"},
    {"hub test", "POST", Permission::admin, try_hub,
     "Connect to the one hub in the text `house`, and list what it has"},
    {"hub services", kRead, Permission::admin,
     [](const RestCall& call) { return in_other_process(call, "services", Value::object(), call.watch_client); },
     "The services of the house's Home Assistant, with their fields"},
    {"packs", kRead, Permission::admin, shipped_packs, "The text of each shipped pack's pack.yaml, by the pack's name"},
    {"keys", kRead, Permission::admin,
     [](const RestCall& call) { return RestAnswer{json_reply(call.dashboard->keys())}; },
     "The table of keys, from which the forms are made"},
});

}  // namespace

std::span<const Route> setup_routes() { return kSetupRoutes; }

}  // namespace lamplighter::api
