#include "importer/import.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "expr/convert.hpp"
#include "expr/error.hpp"
#include "expr/json.hpp"
#include "importer/house/yaml_writer.hpp"
#include "importer/report.hpp"

namespace lamplighter::importer {
namespace {

using Form = Entry::Form;

constexpr const char* kUsualHub = "hass";
constexpr const char* kTokenSecret = "hass_token";
constexpr const char* kPlaceholder = "to be filled in";
constexpr std::size_t kLongestName = 60;
/// The loader reports only so many errors at once.
constexpr int kMostLoads = 100;

class Import {
 public:
  Import(const Home& home, const Options& options)
      : home_{home},
        options_{options},
        destination_{options.into, options.load, home},
        hub_{destination_.hub().empty() ? kUsualHub : destination_.hub()},
        notes_{home.notes} {}

  Value run() {
    find_references();
    std::set<std::string> names = destination_.taken_names();
    names.insert(hub_);
    keep_earlier_names(names);
    for (const Item& item : home_.items) {
      Entry& entry = entries_.emplace_back(Entry{.item = &item, .holder = destination_.holder_of(item.entity_id)});
      if (!entry.holder.empty()) continue;
      entry.name = take_name(item, names);
      entry.form = item.kind == Item::Kind::automation && !blueprint_of(item).empty() ? Form::pack : Form::rule;
      translate_entry(entry);
    }
    for (int load = 0; load < kMostLoads; ++load) {
      NewFiles files = lay_out(entries_, destination_, hub_);
      if (destination_.hub().empty()) files[destination_.free_path("hub.yaml")] = {hub_file()};
      std::vector<std::string> notes = notes_;
      const std::string secrets = new_secrets(notes);
      const config::Loaded loaded = destination_.try_with(files, secrets);
      if (!loaded.house) {
        if (!step_down_from(loaded))
          throw std::runtime_error{"error: the imported house would not load, so nothing was written\n" +
                                   loaded.report};
        continue;
      }
      Value report = report_of(entries_, notes, destination_.earlier_report());
      destination_.write(files, secrets, report);
      return report;
    }
    throw std::runtime_error{"the imported house has too many errors, so nothing was written"};
  }

 private:
  std::string take_name(const Item& item, std::set<std::string>& taken) const {
    if (const auto known = earlier_names_.find(item.entity_id); known != earlier_names_.end()) return known->second;
    const std::string own = item.entity_id.substr(item.entity_id.find('.') + 1);
    std::string stem =
        item.kind == Item::Kind::script || slug_of(item.name()) == "unknown" ? own : slug_of(item.name());
    if (stem.size() > kLongestName) stem.resize(std::min(stem.rfind('_', kLongestName), kLongestName));
    std::string name = stem = free_name(stem);
    for (int number = 2; taken.contains(name) || taken.contains(name + kGateSuffix); ++number)
      name = fmt::format("{}_{}", stem, number);
    taken.insert({name, name + kGateSuffix});
    return name;
  }

  /// That a rule has taken over is saved under its name, so a new alias must not change that.
  void keep_earlier_names(std::set<std::string>& taken) {
    for (const Value& item : destination_.earlier_report()["items"].items()) {
      const std::string rule = item["rule"].is_string() ? expr::to_text(item["rule"]) : "";
      const std::string name = rule.substr(0, rule.find('.'));
      if (name.empty() || name != free_name(name) || !taken.insert(name).second) continue;
      taken.insert(name + kGateSuffix);
      earlier_names_[expr::to_text(item["entity_id"])] = name;
    }
  }

  /// Which automations others switch, trigger or read.
  void find_references() {
    static const RE2 id{R"(\b(automation\.[a-z0-9_]+))"};
    for (const Item& item : home_.items) {
      const std::string text = expr::to_json(item.config, {}, SIZE_MAX);
      const bool switches =
          text.find("automation.t") != std::string::npos || text.find("homeassistant.t") != std::string::npos;
      re2::StringPiece rest{text};
      for (std::string found; RE2::FindAndConsume(&rest, id, &found);) {
        if (found != item.entity_id || switches) referrers_[found].insert(item.entity_id);
      }
      if (switches && text.find("this.entity_id") != std::string::npos)
        referrers_[item.entity_id].insert(item.entity_id);
    }
  }

  [[nodiscard]] bool is_missing(const std::string& secret) const {
    const Value& known = destination_.secret(secret);
    return known.is_null() ? home_.secrets.at(secret).is_null() : same_data(known, kPlaceholder);
  }

  static std::set<std::string> secrets_of(const Entry& entry) {
    std::set<std::string> names = entry.translated.secret_constants;
    has_part(entry.translated.definitions, [&](const Value& each) {
      return is_tagged(each, kSecretTag) && names.insert(expr::to_text(each[kSecretTag])).first == names.end();
    });
    return names;
  }

  Translated translated(Entry& entry) const {
    const Item& item = *entry.item;
    if (entry.form != Form::pack)
      return translate({home_,
                        item.kind,
                        expanded(item, home_),
                        hub_,
                        entry.name,
                        item.entity_id,
                        {},
                        entry.form == Form::with_all_assisted});
    entry.plan = plan_pack(item, home_, hub_);
    Translated rule = translate({home_, item.kind, entry.plan.config, hub_, "automation", {}, entry.plan.parameters});
    const Translated plain = translate({home_, item.kind, expanded(item, home_), hub_, entry.name, item.entity_id});
    if (rule.assistance.size() > plain.assistance.size()) throw Unsupported{"it would need more help from the hub"};
    if (has_part(rule.definitions, [](const Value& each) { return is_tagged(each, kSecretTag); }) ||
        !rule.secret_constants.empty())
      throw Unsupported{"it has a secret"};
    return rule;
  }

  void translate_entry(Entry& entry) {
    while (entry.form != Form::left) {
      try {
        entry.translated = translated(entry);
        return add_differences(entry);
      } catch (const std::runtime_error& reason) {
        // With the hub's help in all of it, it is still the first fault that the user needs to know.
        if (entry.form != Form::with_all_assisted) entry.reason = reason.what();
        entry.form = entry.form == Form::pack ? Form::rule : Form::left;
      }
    }
  }

  void add_differences(Entry& entry) {
    const Item& item = *entry.item;
    Differences& differences = entry.translated.differences;
    const Value config = expanded(item, home_);
    if (!config["initial_state"].is_null()) {
      differences.insert(expr::to_truth(config["initial_state"])
                             ? "Its `initial_state` turns it on at each start of Home Assistant, which puts the rule "
                               "back in shadow. Remove that line before you take over."
                             : "Its `initial_state` turns it off at each start of Home Assistant. The rule stays on.");
    }
    if (const auto found = referrers_.find(item.entity_id); found != referrers_.end())
      differences.insert(fmt::format(
          "It is switched, triggered or read by {}. That goes on with the automation, and not with the rule.",
          fmt::join(found->second, ", ")));
    if (item.kind == Item::Kind::script && !same_data(config["mode"], "parallel") &&
        has_part(entry.translated.definitions,
                 [](const Value& each) { return has_key(each, "delay") || has_key(each, "wait"); }))
      differences.insert(
          "A routine has no mode. It runs inside each rule that calls it, even if it is running in another.");
    for (const std::string& secret : secrets_of(entry)) {
      if (!is_missing(secret)) continue;
      differences.insert(
          fmt::format("The secret {} is missing. Put it in secrets.yaml{}.", secret,
                      item.kind == Item::Kind::script ? "" : ", and take out the rule's `enabled: false`"));
      for (const auto& [name, rule] :
           item.kind == Item::Kind::script ? expr::Members{} : entry.translated.definitions.members())
        rule.as_object().set("enabled", false);
    }
  }

  /// Moves each entry that has an error on to its next form. Returns whether there was any.
  bool step_down_from(const config::Loaded& loaded) {
    std::map<Entry*, std::string> faulty;
    for (const auto& [file, position, diagnostic] : loaded.findings) {
      const std::string path = destination_.path_of(file);
      for (Entry& entry : entries_) {
        const bool is_inside = path == entry.pack_file || (path == entry.file && position.line >= entry.first_line &&
                                                           position.line <= entry.last_line);
        if (entry.is_written() && is_inside && !diagnostic.is_warning) faulty.try_emplace(&entry, diagnostic.problem);
      }
    }
    for (const auto& [entry, problem] : faulty) {
      if (entry->form != Form::with_all_assisted) entry->reason = "our translation of it does not load: " + problem;
      entry->form = static_cast<Form>(static_cast<int>(entry->form) + 1);
      translate_entry(*entry);
    }
    return !faulty.empty();
  }

  [[nodiscard]] std::string hub_file() const {
    const Value adapter =
        Value::object({{"type", "home_assistant"}, {"url", options_.url}, {"token", tagged(kSecretTag, kTokenSecret)}});
    return "adapters:\n" + to_yaml(Value::object({{hub_, adapter}}), 2);
  }

  /// The lines that the house's `secrets.yaml` lacks.
  std::string new_secrets(std::vector<std::string>& notes) const {
    const Value lines = Value::object();
    for (const Entry& entry : entries_) {
      for (const std::string& name : entry.is_written() ? secrets_of(entry) : std::set<std::string>{}) {
        const Value& value = home_.secrets.at(name);
        const Value& known = destination_.secret(name);
        if (known.is_null()) lines.as_object().set(name, value.is_null() ? kPlaceholder : expr::to_text(value));
        const std::string note = fmt::format(
            "The house's secrets.yaml has another value for {} than Home Assistant has. The rules use the house's.",
            name);
        if (!known.is_null() && !value.is_null() && expr::to_text(known) != expr::to_text(value) &&
            std::ranges::count(notes, note) == 0)
          notes.push_back(note);
      }
    }
    if (destination_.hub().empty() && destination_.secret(kTokenSecret).is_null()) {
      lines.as_object().set(kTokenSecret, options_.token.empty() ? kPlaceholder : options_.token);
      if (options_.token.empty())
        notes.push_back(fmt::format(
            "Put an administrator's long-lived access token in secrets.yaml as {}, and check the address in hub.yaml.",
            kTokenSecret));
    }
    return lines.members().empty() ? "" : to_yaml(lines);
  }

  const Home& home_;
  const Options& options_;
  Destination destination_;
  std::string hub_;
  std::vector<std::string> notes_;
  std::vector<Entry> entries_;
  /// By entity id.
  std::map<std::string, std::string> earlier_names_;
  std::map<std::string, std::set<std::string>> referrers_;
};

}  // namespace

Value latest_report(const fs::path& house) {
  const Value report = read_manifest(house)["report"];
  return report.is_object() ? report : Value::object({{"items", Value::array()}, {"notes", Value::array()}});
}

Value import_home(const Home& home, const Options& options) { return Import{home, options}.run(); }

}  // namespace lamplighter::importer
