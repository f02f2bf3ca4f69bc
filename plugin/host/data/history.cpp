#include "host/data/history.hpp"

#include <algorithm>
#include <utility>

#include "host/system/log.hpp"

namespace lamplighter::host {
namespace {

using engine::Millis;
using engine::Sample;

constexpr std::size_t kMostSeries = 1'000;
/// Past this many unwritten samples of one series, each minute has just one.
constexpr std::size_t kMostInDetail = 60;

std::vector<Sample> within(const std::vector<Sample>& all, const engine::SeriesQuery& query, Millis now) {
  const auto first = std::ranges::lower_bound(all, query.from, {}, &Sample::at);
  const auto last = std::max(first, std::ranges::upper_bound(all, query.to, {}, &Sample::at));
  std::vector<Sample> samples;
  if (first != all.begin() && query.from <= std::min(now, query.to) && (first == all.end() || first->at != query.from))
    samples.push_back({query.from, (first - 1)->value});
  samples.insert(samples.end(), first, last);
  const std::size_t most = std::max<std::size_t>(query.most_points, 2);
  if (samples.size() <= most) return samples;
  // The ends stay. Between them, each equal stretch of time keeps a gap if it has one, or else its last value.
  // The value after a gap is kept for the next stretch, so that a short gap does not last until the next change.
  std::vector<Sample> thinned{samples.front()};
  const auto span = static_cast<double>(samples.back().at - samples.front().at + 1);
  for (std::size_t at = 1, stretch = SIZE_MAX; most > 2 && at + 1 < samples.size(); ++at) {
    const auto own = static_cast<std::size_t>(static_cast<double>(samples[at].at - samples.front().at) / span *
                                              static_cast<double>(most - 2));
    if (own > stretch + 1 && !thinned.back().value && samples[at - 1].value) thinned.push_back(samples[at - 1]);
    if (std::exchange(stretch, own) != own) {
      thinned.push_back(samples[at]);
    } else if (thinned.back().value) {
      thinned.back() = samples[at];
    }
  }
  if (const Sample& latest = samples[samples.size() - 2];
      !thinned.back().value && latest.value && thinned.size() + 2 <= most)
    thinned.push_back(latest);
  thinned.push_back(samples.back());
  return thinned;
}

}  // namespace

void History::attach(const engine::HouseView& view) {
  series_.assign(view.house().entities.size(), {});
  count_ = 0;
  // A device's saved value is not known to hold until it reports.
  for (engine::EntityId id = 0; id < series_.size(); ++id) {
    if (!view.is_unheard(id)) sample(view, id);
  }
}

void History::observe(const engine::HouseView& view, const engine::Outcome& outcome) {
  for (const engine::EntityId id : outcome.entities) {
    if (id < series_.size()) sample(view, id);
  }
}

void History::sample(const engine::HouseView& view, engine::EntityId entity) {
  std::vector<Series>& own = series_[entity];
  for (const std::string_view key : count_ < kMostSeries ? view.series_of(entity) : std::vector<std::string_view>{}) {
    if (std::ranges::find(own, key, &Series::key) != own.end()) continue;
    own.push_back({key});
    if (++count_ == kMostSeries) log(engine::Severity::info, "1,000 values have a history, and further ones get none");
  }
  if (!view.is_clock_set()) return;
  const engine::Facts& facts = view.facts(entity);
  for (Series& series : own) {
    const expr::Value& shown = series.key == "state" ? facts.value : facts.attributes[series.key];
    const std::optional<double> value =
        facts.available && shown.is_number() ? std::optional{shown.as_number()} : std::nullopt;
    if (std::exchange(series.last, value) == value) continue;
    latest_ = view.now().wall;
    if (series.samples == nullptr) series.samples = &unwritten_[{view.id_of(entity), std::string{series.key}}];
    std::vector<Sample>& list = *series.samples;
    const bool is_crowded = list.size() >= kMostInDetail && list.back().at / expr::kMinute == latest_ / expr::kMinute;
    if (is_crowded) list.pop_back();
    list.push_back({latest_, value});
  }
}

void History::flush() {
  if (unwritten_.empty()) return;
  for (std::vector<Series>& own : series_) {
    for (Series& series : own) series.samples = nullptr;
  }
  saver_.in_background([samples = std::exchange(unwritten_, {}), prunes = !std::exchange(has_pruned_, true),
                        now = latest_](store::Database& database) {
    store::add_samples(database, samples);
    if (prunes) store::drop_dead_series(database, now);
  });
}

void History::read(const engine::SeriesQuery& query, Millis now, const engine::OnSamples& done,
                   const engine::OnProblem& failed) {
  const auto recent = unwritten_.find({query.entity, query.key});
  const auto stored = std::make_shared<std::vector<Sample>>();
  saver_.in_background(
      [stored, query](store::Database& database) { *stored = store::read_series(database, query.entity, query.key); },
      [stored, query, now, done, failed,
       fresh = recent == unwritten_.end() ? std::vector<Sample>{} : recent->second](const std::string& error) {
        if (!error.empty()) return failed("the history cannot be read: " + error);
        stored->insert(stored->end(), fresh.begin(), fresh.end());
        std::ranges::stable_sort(*stored, {}, &Sample::at);
        done(within(*stored, query, now));
      });
}

}  // namespace lamplighter::host
