// The commands that read the journal: why and replay.

#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "expr/json.hpp"
#include "expr/time/time_text.hpp"
#include "host/data/last_good.hpp"
#include "host/host.hpp"
#include "rehearse/export.hpp"
#include "rehearse/replay.hpp"
#include "rehearse/scenarios.hpp"
#include "store/journal/pages.hpp"
#include "store/why/why.hpp"

namespace lamplighter::cli {
namespace {

using engine::Millis;
using expr::Value;
using rehearse::Replay;

constexpr std::size_t kMostPrinted = 200;

constexpr std::ptrdiff_t kMostNamed = 5;
/// A running house may not have acted yet on what is more recent than this.
constexpr Millis kJournalLag = 2 * expr::kSecond;

std::string counted(std::uint64_t count, std::string_view word) {
  return fmt::format("{} {}{}", count, word, count == 1 ? "" : "s");
}

Millis wall_now() { return host::read_clocks().wall; }

std::runtime_error nothing_recorded(const config::House& house) {
  return std::runtime_error{house.journal.is_on ? "the journal has nothing in that time"
                                                : "this house has `journal: false`, so nothing is recorded"};
}

fs::path data_folder(const fs::path& house, const fs::path& data) {
  return data.empty() ? host::default_data_folder(house) : data;
}

store::Database open_journal(const fs::path& house, const fs::path& data) {
  bring_up_to_date(data_folder(house, data));
  return store::open_to_read(data_folder(house, data));
}

/// With the zone and the place that the server has from a hub.
std::shared_ptr<const config::House> placed(std::shared_ptr<const config::House> house, const PastOptions& options) {
  if (!house || std::ranges::none_of(house->adapters, &config::Adapter::knows_place)) return house;
  return host::Home::saved_in(data_folder(options.house, options.data)).applied_to(std::move(house));
}

/// While the files have an error, that is the last good one, if a copy of it is kept.
std::shared_ptr<const config::House> running_house(const Installation& installation, const PastOptions& options) {
  try {
    return installation.load(options.house);
  } catch (const std::runtime_error&) {
    const std::optional<config::Loaded> copy =
        host::load_from_copy(options.house, data_folder(options.house, options.data), installation.load_options());
    if (!copy || !copy->house) throw;
    fmt::print(stderr, "warning: the house has an error, so this is about the last good one\n");
    return copy->house;
  }
}

/// The stretch of the journal that the options name.
rehearse::Period period_of(store::Database& database, const std::shared_ptr<const config::House>& house,
                           const PastOptions& options) {
  const Millis now = wall_now();
  const Millis until =
      options.until.empty() ? engine::kNever : store::parse_moment(options.until, now, house->zone).second;
  const bool is_running = store::is_being_written(data_folder(options.house, options.data));
  const auto read = [&database, house, until, end = is_running ? std::min(until, now - kJournalLag) : 0](
                        Millis since, const rehearse::Period::Visit& visit) {
    bool is_cut = false;
    bool was_down = false;
    store::read_entries(database, since, [&](std::string_view line) {
      const store::Entry entry = store::decode(*house, line);
      is_cut = entry.now.wall > until;
      was_down = is_cut && entry.kind == store::Entry::Kind::start;
      if (!is_cut) visit(entry);
      return !is_cut;
    });
    return was_down ? 0 : is_cut ? until : end;
  };
  return {store::parse_moment(options.since, now, house->zone).first, read};
}

struct Replayed {
  Replay::Summary summary;
  std::vector<Replay::Difference> differences;
  /// With a baseline: how many that has itself.
  std::uint64_t earlier = 0;
  bool has_baseline = false;
};

/// `saved` is the house before the present edit, or null.
Replayed replay_on(const std::shared_ptr<const config::House>& house, const std::shared_ptr<const config::House>& saved,
                   const PastOptions& options) {
  store::Database database = open_journal(options.house, options.data);
  const rehearse::Period period = period_of(database, house, options);
  const bool has_baseline = saved && store::fingerprint_of(*saved) != store::fingerprint_of(*house);
  Replay baseline{[&](std::uint64_t /*print*/) { return saved; }, period.since};
  Replay replay{[&](std::uint64_t /*print*/) { return house; }, period.since};
  if (has_baseline) replay.compare_with(baseline);
  const Millis end = period.read(period.since, [&](const store::Entry& entry) {
    if (has_baseline) baseline.feed(entry);
    replay.feed(entry);
  });
  baseline.run_until(end);
  replay.run_until(end);
  baseline.finish();
  std::vector<Replay::Difference> differences = replay.finish();
  if (replay.summary().first_at == 0) throw nothing_recorded(*house);
  return {replay.summary(), std::move(differences), baseline.summary().differences, has_baseline};
}

std::string listed(const std::set<std::string>& names) {
  const std::vector<std::string> first{names.begin(),
                                       std::next(names.begin(), std::min(std::ssize(names), kMostNamed))};
  return fmt::format("{}{}", fmt::join(first, ", "),
                     first.size() < names.size() ? fmt::format(" and {} more", names.size() - first.size()) : "");
}

/// What the replay cannot tell, and which differences are not of the present edit. Each is a sentence.
std::vector<std::string> remarks_on(const Replayed& replayed, const config::House& house) {
  const Replay::Summary& summary = replayed.summary;
  std::vector<std::string> remarks;
  if (!summary.reread.empty())
    remarks.push_back("Replay cannot follow the edit of " + listed(summary.reread) +
                      ": the journal has a device's states as they were read at the time.");
  if (!summary.unrecorded.empty())
    remarks.push_back("The journal has no state of " + listed(summary.unrecorded) +
                      ", so replay cannot tell what would come of using it.");
  if (!summary.lost_rules.empty())
    remarks.push_back("Replay leaves out what was done by hand to " + listed(summary.lost_rules) +
                      ", such as disabling: no rule has that name now.");
  if (summary.lacks_raw)
    remarks.emplace_back("Replay cannot follow the use of `raw`: it is recorded only while the house uses it.");
  if (replayed.earlier > 0)
    remarks.push_back(fmt::format("Edits that were saved earlier make {} of their own, not listed here.",
                                  counted(replayed.earlier, "difference")));
  if (!replayed.has_baseline && summary.differences > 0 && !summary.edits.empty()) {
    const auto time = [&](std::size_t back) {
      return expr::format_time("%F %T", summary.edits[summary.edits.size() - back], house.zone);
    };
    remarks.push_back("The running house was last edited at " + time(1) + '.');
    if (summary.edits.size() > 1)
      remarks.back() += " Differences before " + time(2) + " may also come from earlier edits.";
  }
  return remarks;
}

/// The house that ran last, if a copy of it is kept.
std::shared_ptr<const config::House> last_good(const Installation& installation, const PastOptions& options) {
  const std::optional<config::Loaded> copy =
      host::load_from_copy(options.house, data_folder(options.house, options.data), installation.load_options());
  return copy ? copy->house : nullptr;
}

int print_export(const Installation& installation, const std::shared_ptr<const config::House>& house,
                 const PastOptions& options) {
  store::Database database = open_journal(options.house, options.data);
  const std::optional<rehearse::Export> made =
      rehearse::export_period(house, period_of(database, house, options), [&](const std::string& text) {
        return rehearse::run_scenario_text(options.house, text, {.load = installation.load_options()}).front().failure;
      });
  if (!made) throw nothing_recorded(*house);
  fmt::print("{}", made->scenario);
  if (!made->remark.empty()) fmt::print(stderr, "warning: {}\n", made->remark);
  return kFine;
}

std::string sent_in_words(const Replay::Difference& each) {
  const Value& state = each.value["state"];
  const bool is_plain = each.value.members().size() == 1 && !state.is_null();
  return each.what + ' ' +
         (!is_plain         ? expr::describe(each.value)
          : state.is_bool() ? (state.as_bool() ? "on" : "off")
                            : expr::describe(state));
}

}  // namespace

int why(const Installation& installation, const PastOptions& options, const std::string& name, std::size_t count) {
  const std::shared_ptr<const config::House> house = placed(running_house(installation, options), options);
  store::Question question = store::make_question(*house, name, options.until, wall_now(), true);
  question.count = count;
  store::Database database = open_journal(options.house, options.data);
  const std::vector<store::Story> stories = store::answer(database, question);
  if (stories.empty())
    fmt::print("The journal has nothing about {}{}.\n", question.subject,
               !house->journal.is_on   ? ": this house has `journal: false`"
               : options.until.empty() ? ""
                                       : " up to then");
  const auto is_then = [&](const store::Story& story) {
    return story.subject == question.subject && story.at() >= question.from;
  };
  if (!stories.empty() && !options.until.empty() && count == 0 && std::ranges::none_of(stories, is_then))
    fmt::print("Nothing happened to {} at that time.\n", question.subject);
  for (const store::Story& story : stories) fmt::print("{}", store::story_as_text(story, house->zone));
  return kFine;
}

int replay(const Installation& installation, const PastOptions& options, bool as_scenario) {
  const std::shared_ptr<const config::House> house = placed(installation.load(options.house), options);
  if (as_scenario) return print_export(installation, house, options);
  const Replayed replayed = replay_on(house, placed(last_good(installation, options), options), options);
  const Replay::Summary& summary = replayed.summary;
  const std::vector<Replay::Difference>& differences = replayed.differences;
  const auto time = [&](Millis wall) { return expr::format_time("%F %T", wall, house->zone); };
  for (std::size_t at = 0; at < std::min(differences.size(), kMostPrinted); ++at) {
    const Replay::Difference& each = differences[at];
    std::string text = fmt::format("{} {}  {} {}\n", each.is_new ? '+' : '-', time(each.at), sent_in_words(each),
                                   each.is_new ? "would be sent" : "would not be sent");
    for (const store::Story& story : each.why) text += store::story_as_text(story, house->zone, "    ");
    fmt::print("{}", house->unloggable.redact(std::move(text)));
  }
  if (summary.differences > kMostPrinted) fmt::print("and {} more\n", summary.differences - kMostPrinted);
  fmt::print("{} from {} to {}, {} sent: {}{}\n", counted(summary.inputs, "input"), time(summary.first_at),
             time(summary.last_at), counted(summary.outputs, "thing"),
             summary.differences == 0 ? "no difference" : counted(summary.differences, "difference"),
             summary.is_whole() ? "" : " in what can be replayed");
  for (const std::string& each : remarks_on(replayed, *house)) fmt::print("{}\n", each);
  return kFine;
}

Value replay_as_value(const Installation& installation, const std::shared_ptr<const config::House>& house,
                      const PastOptions& options) {
  const std::shared_ptr<const config::House> saved =
      config::load_house(options.house, installation.load_options()).house;
  const Replayed replayed =
      replay_on(placed(house, options), placed(saved ? saved : last_good(installation, options), options), options);
  const Replay::Summary& summary = replayed.summary;
  const std::vector<Replay::Difference>& differences = replayed.differences;
  const std::vector<std::string> remarks = remarks_on(replayed, *house);
  expr::Items list;
  for (std::size_t at = 0; at < std::min(differences.size(), kMostPrinted); ++at) {
    const Replay::Difference& each = differences[at];
    expr::Items why;
    for (const store::Story& story : each.why) why.push_back(store::story_as_value(story));
    list.push_back(Value::object({{"at", each.at},
                                  {"change", each.is_new ? "added" : "dropped"},
                                  {"text", sent_in_words(each)},
                                  {"why", Value::array(std::move(why))}}));
  }
  return Value::object({{"inputs", summary.inputs},
                        {"sent", summary.outputs},
                        {"from", summary.first_at},
                        {"to", summary.last_at},
                        {"count", summary.differences},
                        {"whole", summary.is_whole()},
                        {"remarks", Value::array({remarks.begin(), remarks.end()})},
                        {"differences", Value::array(std::move(list))}});
}

}  // namespace lamplighter::cli
