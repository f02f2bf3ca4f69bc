#include "importer/source/hub_yaml.hpp"

#include <fmt/core.h>
#include <re2/re2.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <ranges>

#include "config/yaml/files.hpp"
#include "expr/convert.hpp"
#include "expr/text/unicode.hpp"
#include "model/keys.hpp"

namespace lamplighter::importer {
namespace {

constexpr std::size_t kMostValues = 5'000'000;
constexpr std::size_t kDeepest = 100;
/// The keys that lead to automations and scripts. The rest of a configuration is no concern of ours.
constexpr std::string_view kPackageKeys = "automation script";

/// What YAML 1.1 makes of a scalar with no quotes.
Value plain_scalar(const std::string& text) {
  if (config::lists_word("true True TRUE yes Yes YES on On ON", text)) return true;
  if (config::lists_word("false False FALSE no No NO off Off OFF", text)) return false;
  if (text.empty() || text.find_first_of("+-.0123456789") != 0) return text;
  static const RE2 decimal{
      R"([-+]?(0|[1-9][0-9_]*)|[-+]?[0-9][0-9_]*\.[0-9_]*([eE][-+][0-9]+)?|\.[0-9][0-9_]*([eE][-+][0-9]+)?)"};
  static const RE2 octal_or_hex{R"([-+]?0([0-7_]+|x[0-9a-fA-F_]+))"};
  static const RE2 sexagesimal{R"([-+]?[1-9][0-9_]*(:[0-5]?[0-9])+)"};
  std::string digits = text;
  std::erase(digits, '_');
  if (RE2::FullMatch(text, decimal)) return std::strtod(digits.c_str(), nullptr);
  if (RE2::FullMatch(text, octal_or_hex)) return std::strtoll(digits.c_str(), nullptr, 0);
  if (!RE2::FullMatch(text, sexagesimal)) return text;
  double number = 0;
  for (const auto part : std::views::split(digits, ':'))
    number = (number * 60) + std::abs(std::strtod(part.data(), nullptr));
  return text.starts_with('-') ? -number : number;
}

bool is_wanted(std::string_view keys, std::string_view key) {
  return keys.empty() || config::lists_word(keys, key.substr(0, key.find(' ')));
}

/// The keys that are wanted one level down. `*` stands for all those of a map of packages.
std::string_view keys_below(std::string_view keys, std::string_view key) {
  if (keys == "*") return kPackageKeys;
  if (keys.empty()) return {};
  return key == "homeassistant" ? "packages" : key == "packages" ? "*" : "";
}

std::vector<fs::path> yaml_files_below(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code ignored;
  for (auto each = fs::recursive_directory_iterator{folder, ignored}; each != fs::recursive_directory_iterator{};
       each.increment(ignored)) {
    const std::string name = each->path().filename().string();
    if (name.starts_with('.')) each.disable_recursion_pending();
    if (!name.starts_with('.') && name.ends_with(".yaml") && name != "secrets.yaml") files.push_back(each->path());
  }
  std::ranges::sort(files, {}, [](const fs::path& each) { return std::pair{each.parent_path(), each.filename()}; });
  return files;
}

}  // namespace

std::string HubYaml::shown(const fs::path& path) const {
  return expr::repair_utf8(path.lexically_normal().lexically_proximate(root_).string());
}

Value HubYaml::missing(const std::string& problem) {
  if (std::ranges::count(home_.notes, problem + '.') == 0) home_.notes.push_back(problem + '.');
  return tagged(kMissingTag, problem);
}

Value HubYaml::read(const fs::path& file, std::string_view keys) {
  const fs::path path = file.lexically_normal();
  if (!config::Files{}.is_file(path)) return missing("The file " + shown(path) + " is missing");
  if (std::ranges::count(open_, path) > 0) return missing("The file " + shown(path) + " includes itself");
  const std::size_t depth = depth_;
  open_.push_back(path);
  Value value;
  try {
    const std::string text = config::decode_text(config::Files{}.read(path));
    if (expr::find_invalid_utf8(text) != std::string::npos) throw std::runtime_error{"it is not UTF-8"};
    value = convert(YAML::Load(text), path, keys);
  } catch (const YAML::Exception& error) {
    // The parser's message may quote the text.
    value = missing(fmt::format("The file {} is not valid YAML at line {}{}", shown(path), error.mark.line + 1,
                                config::is_secrets_file(path) ? "" : ": " + error.msg));
  } catch (const std::runtime_error& error) {
    value = missing(fmt::format("The file {} cannot be read: {}", shown(path), error.what()));
  }
  open_.pop_back();
  depth_ = depth;
  return value;
}

HubYaml::Place HubYaml::place_of(const Value& map) const {
  const auto found = map.is_object() ? places_.find(&map.as_object()) : places_.end();
  return found == places_.end() ? Place{} : found->second.second;
}

Value HubYaml::convert(const YAML::Node& node, const fs::path& file, std::string_view keys) {
  if (++values_ > kMostValues)
    throw std::runtime_error{"with its aliases and includes, the configuration has more than 5,000,000 values"};
  if (node.IsScalar()) {
    const std::string text = expr::repair_utf8(node.Scalar());
    if (node.Tag() == "!" || node.Tag() == "tag:yaml.org,2002:str") return text;
    return node.Tag().starts_with('!') ? with_tag(node, file, keys) : plain_scalar(text);
  }
  if (!node.IsMap() && !node.IsSequence()) return {};
  if (++depth_ > kDeepest) throw std::runtime_error{"it is nested more than 100 deep"};
  Value value = node.IsMap() ? map(node, file, keys) : Value::array();
  for (std::size_t at = 0; node.IsSequence() && at < node.size(); ++at)
    value.as_array().edit().push_back(convert(node[at], file));
  --depth_;
  return value;
}

Value HubYaml::map(const YAML::Node& node, const fs::path& file, std::string_view keys) {
  Value map = Value::object();
  for (const auto& entry : node) {
    const std::string key = expr::repair_utf8(entry.first.IsScalar() ? entry.first.Scalar() : YAML::Dump(entry.first));
    if (key != "<<" || entry.first.Tag() == "!") {
      if (keys == "*" || is_wanted(keys, key))
        map.as_object().set(key, convert(entry.second, file, keys_below(keys, key)));
      continue;
    }
    for (const Value& merged : one_or_many(convert(entry.second, file, keys))) {
      for (const auto& [name, member] : merged.members()) {
        if (!has_key(map, name.as_text())) map.as_object().set(name, member);
      }
    }
  }
  if (has_key(map, "alias") || has_key(map, "id") || has_key(map, "sequence") || has_key(map, "use_blueprint") ||
      has_key(map, "trigger") || has_key(map, "triggers"))
    places_[&map.as_object()] = {map, {shown(file), static_cast<std::size_t>(node.Mark().line + 1)}};
  return map;
}

Value HubYaml::with_tag(const YAML::Node& node, const fs::path& file, std::string_view keys) {
  const std::string& tag = node.Tag();
  const std::string text = expr::repair_utf8(node.Scalar());
  if (tag == kInputTag) return tagged(kInputTag, text);
  if (tag == kSecretTag) return secret(text, file);
  if (tag == "!include") return read(file.parent_path() / text, keys);
  if (tag.starts_with("!include_dir_")) return folder(tag, file.parent_path() / text, keys);
  if (tag != "!env_var")
    return missing(fmt::format("{} has the tag {}, which Home Assistant does not know", shown(file), tag));
  // The hub's environment is not ours, so it is a secret that the user has to give.
  const std::string name = text.substr(0, text.find(' '));
  home_.secrets.try_emplace(name);
  return tagged(kSecretTag, name);
}

Value HubYaml::folder(const std::string& tag, const fs::path& path, std::string_view keys) {
  if (!config::Files{}.is_folder(path)) missing("The folder " + shown(path) + " is missing");
  const bool is_list = tag.ends_with("list");
  const bool merges = tag.find("merge") != std::string::npos;
  Value all = is_list ? Value::array() : Value::object();
  for (const fs::path& file : yaml_files_below(path)) {
    const Value content = read(file, is_list ? "" : merges ? keys : keys_below(keys, {}));
    if (content.is_null() || is_tagged(content, kMissingTag)) continue;
    if (merges && content.is_array() != is_list)
      missing(fmt::format("The file {} is not a {}, so Home Assistant leaves it out too", shown(file),
                          is_list ? "list" : "map"));
    if (is_list)
      std::ranges::copy(merges ? content.items() : expr::Items{content}, std::back_inserter(all.as_array().edit()));
    if (is_list) continue;
    if (!merges) all.as_object().set(expr::repair_utf8(file.stem().string()), content);
    for (const auto& [key, member] : merges ? content.members() : expr::Members{}) all.as_object().set(key, member);
  }
  return all;
}

/// It is in the `secrets.yaml` beside the file, or in a folder above.
Value HubYaml::secret(const std::string& name, const fs::path& file) {
  Value value;
  for (fs::path folder = file.parent_path(); value.is_null() && config::is_below(folder / "secrets.yaml", root_);
       folder = folder.parent_path()) {
    const auto [known, is_new] = secrets_.try_emplace(folder);
    if (is_new && config::Files{}.is_file(folder / "secrets.yaml")) known->second = read(folder / "secrets.yaml");
    value = known->second[name];
    if (!folder.has_relative_path()) break;
  }
  // Two folders may each have their own of one name.
  std::string own = name;
  for (int number = 2; !same_data(home_.secrets.try_emplace(own, value).first->second, value); ++number)
    own = fmt::format("{}_{}", name, number);
  return tagged(kSecretTag, own);
}

}  // namespace lamplighter::importer
