// The commands that read the journal: why and replay.

#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "expr/json.hpp"
#include "expr/time/time_text.hpp"
#include "host/host.hpp"
#include "host/last_good.hpp"
#include "rehearse/exporter.hpp"
#include "rehearse/replay.hpp"
#include "store/why.hpp"

namespace lamplighter::cli {
namespace {

using engine::Millis;
using expr::Value;
using rehearse::Replay;

constexpr std::size_t kMostPrinted = 200;

Millis wall_now() { return host::read_clocks().wall; }

std::runtime_error nothing_recorded(const config::House& house) {
  return std::runtime_error{house.journal.is_on ? "the journal has nothing in that time"
                                                : "this house has `journal: false`, so nothing is recorded"};
}

fs::path data_folder(const fs::path& house, const fs::path& data) {
  return data.empty() ? host::default_data_folder(house) : data;
}

store::Database open_journal(const fs::path& house, const fs::path& data) {
  return store::open_to_read(data_folder(house, data));
}

/// With the zone and the place that the server has from a hub.
std::shared_ptr<const config::House> placed(std::shared_ptr<const config::House> house, const PastOptions& options) {
  if (std::ranges::none_of(house->adapters, &config::Adapter::knows_place)) return house;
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

/// Hands over the entries from the last whole state before `since`, up to `until`.
void read_journal(store::Database& database, const std::shared_ptr<const config::House>& house, Millis since,
                  Millis until, const std::function<void(const store::Entry&)>& visit) {
  store::read_entries(database, since, [&](std::string_view line) {
    const store::Entry entry = store::decode(*house, line);
    if (entry.now.wall <= until) visit(entry);
    return entry.now.wall <= until;
  });
}

struct Replayed {
  Replay::Summary summary;
  std::vector<Replay::Difference> differences;
};

Replayed replay_on(const std::shared_ptr<const config::House>& house, const PastOptions& options) {
  const Millis since = store::parse_moment(options.since, wall_now(), house->zone).first;
  const Millis until =
      options.until.empty() ? engine::kNever : store::parse_moment(options.until, wall_now(), house->zone).second;
  store::Database database = open_journal(options.house, options.data);
  Replay replay{[&](std::uint64_t /*print*/) { return house; }, since};
  read_journal(database, house, since, until, [&](const store::Entry& entry) { replay.feed(entry); });
  std::vector<Replay::Difference> differences = replay.finish();
  if (replay.summary().first_at == 0) throw nothing_recorded(*house);
  return {replay.summary(), std::move(differences)};
}

std::string exported(const std::shared_ptr<const config::House>& house, const PastOptions& options) {
  const Millis since = store::parse_moment(options.since, wall_now(), house->zone).first;
  const Millis until = options.until.empty()
                           ? wall_now()
                           : std::min(store::parse_moment(options.until, wall_now(), house->zone).second, wall_now());
  store::Database database = open_journal(options.house, options.data);
  Replay before{[&](std::uint64_t /*print*/) { return house; }, since};
  std::optional<rehearse::Exporter> exporter;
  read_journal(database, house, since, until, [&](const store::Entry& entry) {
    // It begins once the state is whole: the devices of an engine that is starting have yet to report.
    if (!exporter && entry.now.wall >= since && before.engine() != nullptr && !before.engine()->core().is_starting())
      exporter.emplace(before.engine()->core(), std::max(since, before.engine()->core().now().wall));
    before.feed(entry);
    if (exporter) exporter->feed(entry, before.engine()->core().outcome().verdict);
  });
  if (!exporter) throw nothing_recorded(*house);
  return exporter->finish(options.until.empty() ? 0 : until);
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
  if (as_scenario) {
    fmt::print("{}", exported(house, options));
    return kFine;
  }
  const auto [summary, differences] = replay_on(house, options);
  const auto time = [&](Millis wall) { return expr::format_time("%F %T", wall, house->zone); };
  for (std::size_t at = 0; at < std::min(differences.size(), kMostPrinted); ++at) {
    const Replay::Difference& each = differences[at];
    std::string text = fmt::format("{} {}  {} {}\n", each.is_new ? '+' : '-', time(each.at), sent_in_words(each),
                                   each.is_new ? "would be sent" : "would not be sent");
    for (const store::Story& story : each.why) text += store::story_as_text(story, house->zone, "    ");
    fmt::print("{}", house->unloggable.redact(std::move(text)));
  }
  if (summary.differences > kMostPrinted) fmt::print("and {} more\n", summary.differences - kMostPrinted);
  fmt::print("{} inputs from {} to {}, {} {} sent: {}\n", summary.inputs, time(summary.first_at), time(summary.last_at),
             summary.outputs, summary.outputs == 1 ? "thing" : "things",
             summary.differences == 0
                 ? "no difference"
                 : fmt::format("{} {}", summary.differences, summary.differences == 1 ? "difference" : "differences"));
  if (summary.edited_at != 0 && summary.differences > 0)
    fmt::print("The running house was last edited at {}.\n", time(summary.edited_at));
  return kFine;
}

Value replay_as_value(const std::shared_ptr<const config::House>& house, const PastOptions& options) {
  const auto [summary, differences] = replay_on(placed(house, options), options);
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
                        {"differences", Value::array(std::move(list))}});
}

}  // namespace lamplighter::cli
