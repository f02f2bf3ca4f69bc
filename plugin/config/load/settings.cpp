// The sections that only the house itself has: home, adapters, access, journal, notifiers and programs.

#include <algorithm>
#include <charconv>
#include <utility>

#include "config/read/reader.hpp"
#include "expr/convert.hpp"
#include "expr/freeze.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::config {
namespace {

using expr::in_quotes;

constexpr std::size_t kShortestToken = 16;

/// A section whose keys are fixed, and may have come from several files.
Fields merged(Reader& reader, std::string_view name) {
  Node map{.kind = Node::Kind::map};
  for (const auto& [key, entry] : reader.scope.section(name)) map.entries.push_back(entry);
  return reader.fields(*reader.loader.yaml.keep(std::move(map)), name);
}

void read_home(Reader& reader) {
  Loader& loader = reader.loader;
  const Fields fields = merged(reader, "home");
  const std::string name = reader.text(fields["timezone"]);
  loader.house.is_in_shadow = reader.flag(fields, "shadow", false);
  loader.house.states_zone = !name.empty();
  if (name.empty()) {
    loader.house.zone = loader.options.zone ? *loader.options.zone : system_zone();
  } else if (std::optional<expr::Zone> zone = load_zone(name)) {
    loader.house.zone = std::move(*zone);
  } else {
    expr::Suggestion suggestion{name};
    for (const std::string& known : zone_names()) suggestion.consider(known);
    loader.error(fields["timezone"]->place, "unknown time zone " + in_quotes(name),
                 suggestion.hint("write it like Europe/Berlin"));
  }
  loader.house.location = loader.options.location;
  loader.house.states_location = fields["latitude"] != nullptr || fields["longitude"] != nullptr;
  if (!loader.house.states_location) return;
  const auto degrees = [&](const char* key, const char* other, double most) {
    const Value value = reader.constant(fields, key);
    if (fields[key] == nullptr) loader.error(fields.place_of(other), std::string{"the house needs a "} + key + " too");
    if (!value.is_number()) return 0.0;
    if (std::abs(value.as_number()) > most) loader.error(fields[key]->place, std::string{"this is not a "} + key);
    return value.as_number();
  };
  loader.house.location = Location{degrees("latitude", "longitude", 90), degrees("longitude", "latitude", 180)};
}

void read_adapter(Reader& reader, const Node::Entry& entry) {
  Loader& loader = reader.loader;
  if (!loader.symbols.check_name(*entry.key)) return;
  if (entry.key->text == kVirtual)
    loader.error(entry.key->place, "the name \"virtual\" is taken by the virtual switches");
  Adapter adapter{.name = entry.key->text, .type = reader.text(entry.value->find("type"))};
  const std::vector<AdapterSchema>& all = loader.options.adapters;
  const auto found = std::ranges::find(all, adapter.type, &AdapterSchema::type);
  const AdapterSchema* schema = found == all.end() ? nullptr : &*found;
  if (schema != nullptr) {
    const std::size_t errors = loader.diagnostics.error_count();
    Shape shape = shape_named("adapter");
    shape.keys.insert(shape.keys.end(), schema->keys.begin(), schema->keys.end());
    adapter.settings = read_adapter_keys(reader, Fields{*entry.value, shape, loader.diagnostics}, schema->keys);
    adapter.carries_messages = schema->carries_messages;
    adapter.shows_health = schema->shows_health;
    adapter.has_devices = schema->has_devices;
    adapter.knows_place = schema->knows_place;
    adapter.has_dotted_ids = schema->has_dotted_ids;
    adapter.assists = schema->assists;
    adapter.domains = schema->domains;
    if (schema->check && loader.diagnostics.error_count() == errors) {
      loader.attempt(entry.key->place, [&] { schema->check(adapter.settings); });
    }
  } else {
    expr::Suggestion suggestion{adapter.type};
    std::string types;
    for (const AdapterSchema& known : all) {
      suggestion.consider(known.type);
      types += (types.empty() ? "the types are " : ", ") + std::string{known.type};
    }
    const Node* type = entry.value->find("type");
    loader.error(type != nullptr ? type->place : entry.key->place,
                 type != nullptr ? "unknown type of adapter " + in_quotes(adapter.type) : "this adapter needs \"type\"",
                 suggestion.hint(types));
    adapter.carries_messages = true;
  }
  loader.adapter_ids[adapter.name] = static_cast<AdapterId>(loader.house.adapters.size());
  loader.house.adapters.push_back(std::move(adapter));
  loader.schemas.push_back(schema);
}

Permission read_scope(Reader& reader, const Fields& fields) {
  return static_cast<Permission>(reader.choice(fields, "scope", 1) + 1);
}

void read_tokens(Reader& reader, const Node* node) {
  Loader& loader = reader.loader;
  for (const auto& [key, value] : entries_of(node, loader.diagnostics)) {
    const Fields fields = reader.fields(*value, "token");
    const std::optional<std::string> secret = reader.given_text(fields["token"]);
    Access::Token token{key->text, secret.value_or(""), read_scope(reader, fields)};
    std::vector<Access::Token>& tokens = loader.house.access.tokens;
    if (secret && token.secret.size() < kShortestToken) {
      loader.error(fields["token"]->place, "a token needs at least 16 characters",
                   "`openssl rand -hex 16` makes a good one");
    } else if (std::ranges::find(tokens, token.secret, &Access::Token::secret) != tokens.end() &&
               !token.secret.empty()) {
      loader.error(fields["token"]->place, "two holders have this token");
    }
    loader.house.secrets.add(token.secret);
    loader.house.secrets_by_name.try_emplace("token " + token.name, token.secret);
    loader.house.unloggable.add(token.secret);
    tokens.push_back(std::move(token));
  }
}

void read_network(Reader& reader, const Node& node) {
  const Fields fields = reader.fields(node, "trusted network");
  const std::optional<std::string> given = reader.given_text(fields["network"]);
  const std::string text = given.value_or("");
  const std::size_t slash = std::min(text.find('/'), text.size());
  const std::optional<Address> address = parse_address(text.substr(0, slash));
  const int width = text.find(':') == std::string::npos ? 32 : 128;
  int bits = slash == text.size() ? width : -1;
  const char* end = text.data() + text.size();
  if (slash < text.size() && std::from_chars(text.data() + slash + 1, end, bits).ptr != end) bits = -1;
  if (address && bits >= 0 && bits <= width) {
    reader.loader.house.access.trusted_networks.push_back({*address, bits + 128 - width, read_scope(reader, fields)});
  } else if (given) {
    reader.loader.error(node.place, in_quotes(text) + " is not a network", "write it like 192.168.1.0/24");
  }
}

void read_access(Reader& reader) {
  const Fields fields = merged(reader, "access");
  Access& access = reader.loader.house.access;
  read_tokens(reader, fields["tokens"]);
  if (const Node* networks = fields["trusted_networks"]) {
    for (const Node* network : networks->one_or_many()) read_network(reader, *network);
  }
  const Value hosts = reader.constant(fields, "hosts");
  for (const Value& host : hosts.items()) access.hosts.push_back(expr::to_lower(host.as_text()));
  const Value origins = reader.constant(fields, "origins");
  for (const Value& given : origins.items()) {
    std::string origin = expr::to_lower(given.as_text());
    if (origin.ends_with('/')) origin.pop_back();
    if (!is_web_address(origin) || std::ranges::count(origin, '/') != 2) {
      reader.loader.error(fields["origins"]->place, in_quotes(origin) + " is not an origin",
                          "write it like http://hass.local:8123");
    }
    access.origins.push_back(std::move(origin));
  }
}

void read_journal(Reader& reader) {
  if (reader.scope.journal == nullptr) return;
  const Fields fields = reader.fields(*std::exchange(reader.scope.journal, nullptr), "journal");
  Journal& journal = reader.loader.house.journal;
  journal.is_on = reader.flag(fields, "enabled", true);
  if (const Value age = reader.constant(fields, "days"); age.is_number()) {
    if (age.as_number() <= 0 || age.as_number() > 3'650)
      reader.loader.error(fields["days"]->place, "the journal keeps up to 3,650 days");
    journal.most_age = expr::to_integer(age.as_number() * expr::kDay);
  }
  if (const auto size = reader.count(fields, "megabytes", 1, 2'000)) journal.most_bytes = *size * 1'000'000;
}

void read_outlets(Reader& reader) {
  Loader& loader = reader.loader;
  for (const auto& [name, entry] : reader.scope.section("notifiers")) {
    const Fields fields = reader.fields(*entry.value, "notifier");
    const std::optional<std::string> url = reader.given_text(fields["url"]);
    Notifier notifier{name, reader.choice(fields, "type", Notifier::Type::webhook), url.value_or(""),
                      reader.text(fields["token"])};
    if (url && !is_web_address(notifier.url)) {
      loader.error(fields["url"]->place, "this address must start with http:// or https://");
    }
    loader.house.unloggable.add(notifier.token);
    loader.house.notifiers.push_back(std::move(notifier));
  }
  for (const auto& [name, entry] : reader.scope.section("programs")) {
    const std::string path = reader.text(entry.value);
    if (!path.starts_with('/'))
      loader.error(entry.value->place, "a program needs its full path, such as /usr/bin/aplay");
    loader.house.executables[name] = path;
  }
}

/// Checks an expression that runs in an adapter, where there are no names but its parameters, and gives its text.
Value read_formula(Loader& loader, const Node& node, std::string_view parameters) {
  if (node.tag != Node::Tag::none || !loader.sound_formulas.contains({parameters, node.text})) {
    const std::size_t errors = loader.diagnostics.error_count();
    Scope nothing;
    const std::vector<std::string_view> words = words_of(parameters);
    const ProgramId program =
        Reader{loader, nothing}.expression(node, std::vector<std::string>{words.begin(), words.end()});
    if (loader.diagnostics.error_count() > errors) return loader.house.programs[program].source;
    loader.sound_formulas.emplace(parameters, node.text);
  }
  return loader.shared(node.text);
}

}  // namespace

Value read_adapter_keys(Reader& reader, const Fields& fields, const std::vector<Key>& keys) {
  Loader& loader = reader.loader;
  Value settings = Value::object();
  // A hub's own templates are at home here.
  Reader lenient = reader;
  lenient.allows_templates = true;
  for (const Key& key : keys) {
    const Node* node = fields[key.name];
    if (node == nullptr) continue;
    Value value = key.is == Is::expression ? read_formula(loader, *node, key.detail)
                  : key.is == Is::names    ? reader.constant(node, Is::texts)
                                           : lenient.constant(node, key.is, key.detail);
    if (key.is == Is::expression && value.is_string()) value = loader.shared(value.as_text());
    if (key.is == Is::names) loader.listings.push_back({node, key.detail, value});
    settings.as_object().set(loader.shared(key.name), std::move(value));
  }
  return expr::freeze(std::move(settings));
}

void read_settings(Loader& loader, Scope& scope) {
  Reader reader{loader, scope};
  read_home(reader);
  for (const auto& [name, entry] : scope.section("adapters")) read_adapter(reader, entry);
  read_access(reader);
  read_journal(reader);
  read_outlets(reader);
}

}  // namespace lamplighter::config
