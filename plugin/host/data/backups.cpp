#include "host/data/backups.hpp"

#include "host/system/log.hpp"
#include "host/system/system.hpp"
#include "store/salvage.hpp"

namespace lamplighter::host {
namespace {

constexpr std::chrono::hours kBetweenBackups{1};
constexpr std::chrono::hours kBetweenChecks{24};

}  // namespace

void Backups::note_commit() {
  if (!is_stopping_ && !std::exchange(has_begun_, true)) return take();
  note_edit();
}

void Backups::note_edit() {
  if (!is_stopping_ && !timer_.is_running()) timer_.start(kBetweenBackups, [this] { take(); });
}

void Backups::take() {
  const bool checks = Clock::now() >= next_check_;
  if (checks) next_check_ = Clock::now() + kBetweenChecks;
  const auto failure = std::make_shared<std::optional<store::Error>>();
  worker_.run(
      [this, failure, checks, files = hooks_.files(), wall = read_clocks().wall] {
        try {
          store::take_backup(folder_, files, wall);
          if (checks) store::check_rows(folder_ / store::kFileName, is_stopping_);
        } catch (const store::Error& error) {
          std::error_code ignored;
          const bool is_gone = !std::filesystem::exists(folder_ / store::kFileName, ignored);
          *failure = is_gone ? store::Error{"it is gone", true} : error;
        } catch (const std::exception& error) {
          failure->emplace(error.what());
        }
      },
      [this, failure, on_damage = hooks_.damage_reporter()] {
        if (*failure && (*failure)->damaged) return on_damage((*failure)->what());
        hooks_.on_problem(*failure ? (*failure)->what() : "");
      });
}

void Backups::finish() {
  is_stopping_ = true;
  timer_.cancel();
  worker_.finish();
  try {
    store::take_backup(folder_, hooks_.files(), read_clocks().wall);
  } catch (const std::exception& error) {
    log(engine::Severity::warning, std::string{"no backup was taken: "} + error.what());
  }
}

}  // namespace lamplighter::host
