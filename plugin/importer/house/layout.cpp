#include "importer/house/layout.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expr/text/unicode.hpp"
#include "importer/house/functions.hpp"
#include "importer/house/yaml_writer.hpp"

namespace lamplighter::importer {
namespace {

constexpr const char* kFolder = "imported";

/// Below our folder, under a name that the loader reads as a part of the house.
std::string path_for(const std::string& source) {
  fs::path path{kFolder};
  for (const fs::path& part : fs::path{source}.replace_extension().relative_path()) {
    std::string name = part.string();
    std::ranges::replace(name, '.', '_');
    if (name != "__")
      path /=
          name == "pack" || expr::to_lower(name).starts_with("secrets") || name == "blueprints" ? "from_" + name : name;
  }
  return path.string() + ".yaml";
}

std::string pack_text(const Entry& entry, const std::string& hub) {
  const Value head = Value::object({{"parameters", entry.plan.declarations}});
  std::set<std::string> functions;
  find_called_functions(entry.translated.definitions, functions);
  return as_comment(fmt::format("Imported from the blueprint {}.", blueprint_of(*entry.item))) +
         (entry.plan.description.is_string() ? to_yaml(Value::object({{"description", entry.plan.description}})) : "") +
         to_yaml(head) + '\n' + to_yaml(Value::object({{"rules", entry.translated.definitions}})) +
         (functions.empty() ? "" : '\n' + functions_section(functions, hub));
}

/// The uses of a blueprint share a pack if they come to the same text.
std::string place_pack(const Entry& entry, const std::string& text, const Destination& destination, NewFiles& files) {
  const std::string stem = slug_of(fs::path{blueprint_of(*entry.item)}.stem().string());
  for (int number = 1;; ++number) {
    std::string path =
        fmt::format("{}/blueprints/{}{}/pack.yaml", kFolder, stem, number == 1 ? "" : fmt::format("_{}", number));
    if (destination.could_hold(path, text) && files.try_emplace(path, NewFile{text}).first->second.text == text)
      return path;
  }
}

std::string entry_text(const Entry& entry) {
  std::string text;
  for (const std::string& each : entry.translated.differences) text += as_comment("Differs: " + each, 2);
  if (entry.form != Entry::Form::pack) return text + to_yaml(entry.translated.definitions, 2);
  const std::string folder =
      fs::path{entry.pack_file}.parent_path().lexically_relative(fs::path{entry.file}.parent_path()).string();
  const Value instance = Value::object();
  if (const Value description = description_of(entry.item->config); !description.is_null())
    instance.as_object().set("description", description);
  instance.as_object().set("use", folder.starts_with('.') ? folder : "./" + folder);
  instance.as_object().set("with", entry.plan.arguments);
  return text + to_yaml(Value::object({{entry.name, instance}}), 2);
}

const char* section_of(const Entry& entry) {
  return entry.item->kind == Item::Kind::script ? "routines" : entry.form == Entry::Form::pack ? "packs" : "rules";
}

void add_file(const std::string& path, const std::vector<Entry*>& entries, NewFiles& files) {
  NewFile& file = files[path];
  const bool has_automations =
      std::ranges::any_of(entries, [](const Entry* each) { return each->item->kind == Item::Kind::automation; });
  file.text = as_comment(fmt::format(
      "Imported from Home Assistant's {}. {}", entries.front()->item->file,
      has_automations ? "Each rule sends nothing until it takes over from the automation that it replaces."
                      : "The scripts stay there. To use one of these in place of a call, write `run: NAME`."));
  std::size_t lines = static_cast<std::size_t>(std::ranges::count(file.text, '\n'));
  const auto append = [&](const std::string& text) {
    file.text += text;
    lines += static_cast<std::size_t>(std::ranges::count(text, '\n'));
  };
  for (const std::string_view section : {"rules", "packs", "routines"}) {
    bool is_first = true;
    for (Entry* entry : entries) {
      if (section_of(*entry) != section) continue;
      append(std::exchange(is_first, false) ? fmt::format("\n{}:\n", section) : "\n");
      entry->first_line = lines + 1;
      append(entry->text = entry_text(*entry));
      entry->last_line = lines;
      file.ids.push_back(entry->item->entity_id);
      file.names.insert(file.names.end(), {entry->name, entry->name + kGateSuffix});
    }
  }
}

/// Rules that are live may depend on these, so a later import only ever adds to them.
void add_shared_file(const std::vector<Entry>& entries, const Destination& destination, const std::string& hub,
                     NewFiles& files) {
  std::set<std::string> functions;
  const Value constants = Value::object();
  const config::House* house = destination.house();
  for (const Entry& entry : entries) {
    if (!entry.is_written() || entry.form == Entry::Form::pack) continue;
    find_called_functions(entry.translated.definitions, functions);
    for (const std::string& secret : entry.translated.secret_constants) {
      if (house == nullptr || !house->variable_ids.contains(constant_for_secret(secret)))
        constants.as_object().set(constant_for_secret(secret), tagged(kSecretTag, secret));
    }
  }
  std::erase_if(functions,
                [&](const std::string& name) { return house != nullptr && house->function_ids.contains(name); });
  const std::string text = functions_section(functions, hub) +
                           (constants.members().empty() ? "" : to_yaml(Value::object({{"constants", constants}})));
  if (!text.empty()) files[destination.free_path(fmt::format("{}/_shared.yaml", kFolder))] = {text};
}

}  // namespace

NewFiles lay_out(std::vector<Entry>& entries, const Destination& destination, const std::string& hub) {
  NewFiles files;
  std::map<std::string, std::vector<Entry*>> by_file;
  for (Entry& entry : entries) {
    if (!entry.is_written()) continue;
    entry.pack_file =
        entry.form == Entry::Form::pack ? place_pack(entry, pack_text(entry, hub), destination, files) : "";
    by_file[entry.file = destination.free_path(path_for(entry.item->file))].push_back(&entry);
  }
  for (const auto& [path, own] : by_file) add_file(path, own, files);
  add_shared_file(entries, destination, hub, files);
  return files;
}

}  // namespace lamplighter::importer
