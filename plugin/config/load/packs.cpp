#include <fmt/core.h>

#include <algorithm>

#include "config/read/reader.hpp"
#include "expr/convert.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::config {
namespace {

using expr::in_quotes;

constexpr int kDeepestPack = 8;
constexpr std::size_t kMostInstances = 10'000;

// In the order of the parameter's `type` key.
enum class ParameterType : std::uint8_t {
  any,
  text,
  number,
  integer,
  boolean,
  duration,
  time,
  choice,
  list,
  object,
  entity,
  entities
};

void instantiate(Loader& loader, Scope& outer, const Node::Entry& entry);

std::optional<fs::path> find_pack(Reader& reader, const Node& node) {
  const Loader& loader = reader.loader;
  const std::optional<std::string> given = reader.given_text(&node);
  if (!given) return std::nullopt;
  const std::string& name = *given;
  std::vector<fs::path> places{loader.folder_of(node)};
  if (!name.starts_with('.'))
    places.insert(places.end(), loader.options.pack_folders.begin(), loader.options.pack_folders.end());
  for (const fs::path& place : places) {
    fs::path folder = (place / name).lexically_normal();
    if (!name.empty() && loader.options.files.is_file(folder / "pack.yaml")) return folder;
  }
  // So that a running house notices when it is there.
  reader.loader.folders.push_back((places.front() / name).lexically_normal());
  expr::Suggestion suggestion{name};
  std::error_code ignored;
  for (const fs::path& shipped : loader.options.pack_folders) {
    for (const fs::directory_entry& file : fs::recursive_directory_iterator{shipped, ignored}) {
      if (file.path().filename() == "pack.yaml")
        suggestion.consider(file.path().parent_path().lexically_relative(shipped).string());
    }
  }
  reader.loader.error(node.place, "there is no pack " + in_quotes(name),
                      suggestion.hint("a pack is a folder with a pack.yaml"));
  return std::nullopt;
}

Value read_argument(Reader& reader, const Node& node, ParameterType type, const Domain& domain) {
  const bool as_text =
      type == ParameterType::text || (type >= ParameterType::duration && type <= ParameterType::choice);
  Value value = reader.constant(&node, as_text && !node.is_null() ? Is::text : Is::value);
  if (value.is_null()) return value;
  const bool accepted = reader.loader.attempt(node.place, [&] {
    if (type == ParameterType::integer) to_key_type(Is::integer, {}, value);
    if (type == ParameterType::duration) to_key_type(Is::duration, {}, value);
    if (type == ParameterType::time) to_key_type(Is::time, {}, value);
    if (type == ParameterType::boolean) value = to_variable(VariableType::boolean, value);
    if (type == ParameterType::object) value = to_variable(VariableType::object, value);
    if (type == ParameterType::list && !value.is_array()) value = expr::freeze(Value::array({value}));
    if (domain.kind != EntityKind::other) value = to_setting(domain, true, value)["state"];
  });
  return accepted ? value : Value::unknown();
}

Domain domain_of(Reader& reader, const Fields& fields, ParameterType type) {
  Domain domain;
  if (type == ParameterType::number || type == ParameterType::integer) {
    domain.kind = EntityKind::number;
    if (const Value min = reader.constant(fields, "min"); min.is_number()) domain.min = min.as_number();
    if (const Value max = reader.constant(fields, "max"); max.is_number()) domain.max = max.as_number();
  } else if (type == ParameterType::choice) {
    domain.kind = EntityKind::select;
    const Value options = reader.constant(fields, "options");
    for (const Value& option : options.items()) domain.options.emplace_back(option.as_text());
    if (domain.options.empty()) reader.loader.error(fields.place_of("type"), "a choice needs \"options\"");
  }
  return domain;
}

/// Gives a pack's instance its parameters. Without an `outer` scope the pack stands alone.
class Parameters {
 public:
  Parameters(Loader& loader, Scope& pack, Scope* outer) : loader_{loader}, pack_{pack}, outer_{outer} {}

  void bind(const Node* with, Place instance) {
    const ByName<Node::Entry>& declared = pack_.section("parameters");
    for (const auto& [key, value] : entries_of(with, loader_.diagnostics)) {
      if (!declared.contains(key->text)) loader_.symbols.unknown(key->place, "parameter", key->text, declared);
    }
    const std::size_t errors = loader_.diagnostics.error_count();
    for (const auto& [name, entry] : declared) {
      if (!loader_.symbols.check_name(*entry.key)) continue;
      loader_.symbols.declare(pack_, *entry.key,
                              parameter(entry, with != nullptr ? with->find(name) : nullptr, instance));
    }
    if (loader_.diagnostics.error_count() != errors) return;
    declare_constants(loader_, pack_);
    declare_functions(loader_, pack_);
    if (pack_.requirements != nullptr && loader_.diagnostics.error_count() == errors) check_requirements(instance);
  }

 private:
  Symbol parameter(const Node::Entry& entry, const Node* given, Place instance) {
    Reader inside{loader_, pack_};
    const Fields fields = inside.fields(*entry.value, "parameter");
    const ParameterType type = inside.choice(fields, "type", ParameterType::any);
    const Node* fallback = fields.given("default");
    if (given != nullptr && given->is_null() && fallback == nullptr) given = nullptr;
    if (given == nullptr && fallback == nullptr && outer_ == nullptr && type >= ParameterType::entity)
      given = entry.key;
    if (given == nullptr && fallback == nullptr) {
      loader_.error(outer_ != nullptr ? instance : entry.key->place,
                    "the pack needs the parameter " + in_quotes(entry.key->text), inside.text(fields["description"]));
      return {};
    }
    if (type >= ParameterType::entity) {
      pack_.hash = combine(pack_.hash, fingerprint(given));
      return entities(entry.key->text, given, type == ParameterType::entities);
    }
    const bool uses_default = given == nullptr || given->is_null();
    Reader reader{loader_, uses_default || outer_ == nullptr ? pack_ : *outer_};
    Value value = read_argument(reader, uses_default ? *fallback : *given, type, domain_of(inside, fields, type));
    if (value.is_unknown()) return {};
    pack_.hash = combine(pack_.hash, fingerprint(expr::to_json(value, {}, SIZE_MAX)));
    return constant_symbol(loader_, pack_.prefix + entry.key->text, value);
  }

  Symbol entities(const std::string& name, const Node* given, bool many) {
    if (!many && (given == nullptr || given->is_null())) return {.kind = Symbol::Kind::constant};
    Scope& scope = outer_ != nullptr ? *outer_ : made_up(given);
    if (given != nullptr && given->is_scalar()) {
      // It may be in another pack, which must be there first.
      const auto sibling = scope.section("packs").find(given->text.substr(0, given->text.find('.')));
      if (sibling != scope.section("packs").end()) instantiate(loader_, scope, sibling->second);
      const EntityId id = device_with_id(loader_, given->text, given->place);
      if (id != kNone && !many) return {Symbol::Kind::entity, id};
      const Symbol* symbol = scope.find(expr::normalise_name(given->text));
      const bool is_list = symbol != nullptr && symbol->kind == Symbol::Kind::variable &&
                           loader_.house.variables[symbol->index].is_entity_list();
      if (symbol != nullptr && symbol->kind != Symbol::Kind::pack && is_list == many) return *symbol;
    }
    if (!many) {
      Reader{loader_, scope}.unknown_name(*given, "one entity or variable");
      return {};
    }
    const VariableId id = loader_.add_variable(
        {.name = pack_.prefix + name, .kind = Variable::Kind::list, .initial = expr::freeze(Value::array())});
    if (given != nullptr) loader_.lists.defer(id, scope, *given);
    return {Symbol::Kind::variable, id};
  }

  /// A scope with a simulated device for each name.
  Scope& made_up(const Node* names) {
    Scope& scope = loader_.symbols.scopes().emplace_back();
    for (const Node* node : names != nullptr ? names->one_or_many() : std::vector<const Node*>{}) {
      const EntityId id = device_with_id(loader_, "simulated>" + node->text, node->place);
      if (id == kNone) continue;
      loader_.house.entities[id].name = node->text;
      loader_.house.entity_ids[node->text] = id;
      scope.names[node->text] = {Symbol::Kind::entity, id};
    }
    return scope;
  }

  void check_requirements(Place instance) {
    for (const Node* node : pack_.requirements->one_or_many()) {
      Reader reader{loader_, pack_};
      const Fields fields = reader.fields(*node, "requirement");
      if (fields["test"] == nullptr) continue;
      const ProgramId test = reader.expression(*fields["test"]);
      const Field message = reader.typed(fields, "message");
      const auto check = [reader, fields, test, message,
                          blamed = outer_ != nullptr ? instance : node->place](bool with_lists) mutable {
        const std::optional<Value> verdict = reader.evaluate_now(test, with_lists);
        if (verdict && !expr::to_truth(*verdict)) {
          const auto run = [&](ProgramId program) {
            return reader.evaluate_now(program, with_lists).value_or(Value{});
          };
          reader.loader.error(blamed, expr::to_text(fill_in(message, run, std::identity{})));
        }
        if (!verdict && with_lists && reader.loader.is_sound)
          reader.loader.error(fields["test"]->place, "this cannot be worked out from the parameters");
        return verdict.has_value();
      };
      // One that counts entities or calls a function must wait until those have been read.
      if (auto now = check; !message.is_constant() || !now(false)) loader_.late_checks.emplace_back(check);
    }
  }

  Loader& loader_;
  Scope& pack_;
  Scope* outer_;
};

/// Gives the variables that a pack offers their top-level names.
void accept_offers(Loader& loader) {
  Scope& top = loader.symbols.scopes().front();
  for (VariableId id = 0; id < loader.house.variables.size(); ++id) {
    Variable& variable = loader.house.variables[id];
    if (variable.alias.empty() || id_in(loader.house.variable_ids, variable.alias) == id) continue;
    const Symbol* other = top.find(variable.alias);
    if (other != nullptr && other->kind == Symbol::Kind::variable &&
        loader.house.variables[other->index].alias == variable.alias) {
      loader.diagnostics.warning(variable.place,
                                 fmt::format("{} stands for {}, so {} has no top-level name", variable.alias,
                                             loader.house.variables[other->index].name, variable.name));
      variable.alias.clear();
    } else if (loader.symbols.declare(top, {.place = variable.place, .text = variable.alias},
                                      {Symbol::Kind::variable, id})) {
      loader.house.variable_ids[variable.alias] = id;
    }
  }
}

void instantiate(Loader& loader, Scope& outer, const Node::Entry& entry) {
  const Node& key = *entry.key;
  const auto earlier = outer.names.find(key.text);
  if (earlier != outer.names.end() && earlier->second.place == key.place) return;
  if (!loader.symbols.check_name(key) || !loader.symbols.declare(outer, key, {})) return;
  Reader reader{loader, outer};
  const Fields fields = reader.fields(*entry.value, "pack instance");
  const std::optional<fs::path> folder = fields["use"] != nullptr ? find_pack(reader, *fields["use"]) : std::nullopt;
  if (!folder) return;
  if (outer.depth == kDeepestPack || loader.symbols.scopes().size() > kMostInstances) {
    loader.error(key.place, "packs are nested more than 8 deep, or used more than 10,000 times",
                 "does one use itself?");
    return;
  }
  Scope& pack = loader.symbols.scopes().emplace_back(Scope{.prefix = outer.prefix + key.text + '.',
                                                           .depth = outer.depth + 1,
                                                           .keeps_journal = outer.keeps_journal,
                                                           .is_in_shadow = is_in_shadow(loader, outer, key.place)});
  gather(loader, pack, files_below(loader, *folder), shape_named("pack"));
  const std::size_t errors = loader.diagnostics.error_count();
  Parameters{loader, pack, &outer}.bind(fields["with"], key.place);
  // With a bad parameter, the pack's own files would seem to be full of faults.
  if (loader.diagnostics.error_count() != errors) {
    pack.sections.clear();
    pack.functions.clear();
    return;
  }
  outer.names[key.text].kind = Symbol::Kind::pack;
  outer.packs[key.text] = &pack;
  pack.instance = static_cast<std::uint32_t>(loader.house.packs.size());
  const bool has_description = pack.description != nullptr && pack.description->is_scalar();
  loader.house.packs.push_back({outer.prefix + key.text,
                                fields["description"] != nullptr ? fields["description"]->text
                                : has_description                ? pack.description->text
                                                                 : "",
                                folder->string()});
  declare_all(loader, pack);
}

const Node* node_from(Loader& loader, const Value& value) {
  Node node{.kind = value.is_null() ? Node::Kind::null : Node::Kind::scalar, .plain = !value.is_string()};
  if (value.is_container()) {
    node.kind = value.is_array() ? Node::Kind::list : Node::Kind::map;
  } else {
    node.text = expr::to_text(value);
  }
  for (const Value& item : value.items()) node.items.push_back(node_from(loader, item));
  for (const auto& [key, member] : value.members())
    node.entries.push_back({node_from(loader, key), node_from(loader, member)});
  return loader.yaml.keep(std::move(node));
}

}  // namespace

void declare_packs(Loader& loader, Scope& scope) {
  for (const auto& [name, entry] : scope.section("packs")) instantiate(loader, scope, entry);
  if (&scope == &loader.symbols.scopes().front()) accept_offers(loader);
}

void open_lone_pack(Loader& loader, Scope& scope, const fs::path& folder) {
  static const AdapterSchema simulated{.type = "simulated", .carries_messages = true};
  loader.house.zone = loader.options.zone ? *loader.options.zone : system_zone();
  loader.house.location = loader.options.location.value_or(Location{});
  loader.house.is_pack = true;
  loader.house.adapters.push_back({.name = "simulated", .type = "simulated", .carries_messages = true});
  loader.adapter_ids["simulated"] = 0;
  loader.schemas.push_back(&simulated);
  gather(loader, scope, files_below(loader, folder), shape_named("pack"));
  const std::size_t errors = loader.diagnostics.error_count();
  Parameters{loader, scope, nullptr}.bind(node_from(loader, loader.options.parameters), {});
  if (loader.diagnostics.error_count() == errors) return;
  scope.sections.clear();
  scope.functions.clear();
}

}  // namespace lamplighter::config
