#include "host/data/persistence.hpp"

#include "api/dashboard/files.hpp"
#include "host/data/last_good.hpp"
#include "host/house_source.hpp"
#include "host/system/log.hpp"

namespace lamplighter::host {
namespace {

/// Readings, history and the journal are gathered for this long, which spares an SD card.
constexpr std::chrono::minutes kBetweenBatches{5};
constexpr std::size_t kMostReadsWaiting = 256;

/// A callback that also counts its read as over.
template <class Callback>
auto ending_read(std::size_t& waiting, Callback callback) {
  return [&waiting, callback = std::move(callback)](const auto& result) {
    --waiting;
    callback(result);
  };
}

}  // namespace

Persistence::Persistence(net::Loop& loop, const Options& options, engine::Engine& engine, OnAlert alert)
    : options_{options},
      engine_{engine},
      alert_{std::move(alert)},
      recorder_{engine},
      store_{options.data},
      saver_{loop, store_, engine, saver_hooks()},
      backups_{loop, options.data, backup_hooks()},
      journal_{saver_, engine, recorder_},
      history_{saver_},
      batch_timer_{loop},
      save_requests_{loop, options.data, [this](const std::function<void()>& done) { save_all(done); }} {}

Saver::Hooks Persistence::saver_hooks() {
  return {.on_problem =
              [this](const std::string& problem) {
                if (problem.empty()) log(engine::Severity::info, "saving works again");
                alert_("store", problem);
                if (problem.empty() && engine_.core().has_alert("last good")) keep_last_good();
              },
          .on_repair = [this](const std::string& report) { alert_("damage", report); },
          .on_commit =
              [this] {
                backups_.note_commit();
                save_requests_.listen();
              },
          .on_gap = [this] { recorder_.note_gap(); }};
}

Backups::Hooks Persistence::backup_hooks() {
  return {
      .files = [this] { return copy_of_files(engine_.house(), api::folder_of_house(options_.house), options_.load); },
      .on_problem =
          [this](const std::string& problem) {
            const bool stands = engine_.core().has_alert("backup");
            if (!problem.empty() || stands) alert_("backup", problem.empty() ? "" : "no backup was taken: " + problem);
          },
      .damage_reporter = [this] { return saver_.damage_reporter(); }};
}

void Persistence::observe(const engine::Outcome& outcome) {
  if (outcome.needs_saving_now) saver_.save_now();
  history_.observe(engine_.core(), outcome);
}

void Persistence::save_soon() {
  saver_.save_soon();
  journal_.write_if_large();
  if (!batch_timer_.is_running() &&
      (engine_.has_unsaved(engine::Worth::reading) || journal_.has_unwritten() || history_.has_unwritten()))
    batch_timer_.start(kBetweenBatches, [this] { save_all([] {}); });
}

void Persistence::save_all(const std::function<void()>& done) {
  batch_timer_.cancel();
  history_.flush();
  journal_.take_all_next();
  saver_.when_saved([this, done](const std::string& error) {
    // The history is among the jobs before this one.
    if (error.empty()) saver_.in_background([](store::Database& /*database*/) {}, [done](auto&) { done(); });
  });
}

void Persistence::keep_last_good() {
  if (!options_.keeps_last_good || is_empty(engine_.house())) return;
  saver_.in_background(
      [folder = options_.data, copy = copy_of_files(engine_.house(), options_.house, options_.load),
       secrets = copy_of_secrets(engine_.house())](store::Database& /*state*/) { write_copy(folder, copy, secrets); },
      [this](const std::string& error) {
        alert_("last good", error.empty() ? "" : "the copy of the last good house is out of date: " + error);
      });
}

void Persistence::note_edit() {
  keep_last_good();
  backups_.note_edit();
}

void Persistence::finish(engine::Now now) {
  batch_timer_.cancel();
  recorder_.stop(now);
  history_.flush();
  journal_.take_all_next();
  saver_.finish();
  if (saver_.problem().empty()) backups_.finish();
}

void Persistence::read_history(const engine::SeriesQuery& query, engine::Millis now, const engine::OnSamples& done,
                               const engine::OnProblem& failed) {
  ++reads_waiting_;
  history_.read(query, now, ending_read(reads_waiting_, done), ending_read(reads_waiting_, failed));
}

void Persistence::ask(const store::Question& question,
                      const std::function<void(const std::vector<store::Story>&)>& done,
                      const engine::OnProblem& failed) {
  ++reads_waiting_;
  journal_.ask(question, ending_read(reads_waiting_, done), ending_read(reads_waiting_, failed));
}

std::string Persistence::reading_problem() const {
  return reads_waiting_ < kMostReadsWaiting ? "" : "256 reads of the past are waiting for the disk";
}

}  // namespace lamplighter::host
