#include "host/data/evidence_keeper.hpp"

#include "host/system/system.hpp"

namespace lamplighter::host {
namespace {

using namespace std::chrono_literals;

constexpr const char* kRecordKey = "evidence";
constexpr auto kSettlingPause = 1s;
/// It is one record for all rules, and a crash that loses a little of it does no harm.
constexpr auto kSavingPause = 15min;

}  // namespace

engine::Millis EvidenceKeeper::now() { return read_clocks().wall; }

void EvidenceKeeper::restore(const std::vector<engine::Record>& saved) {
  const auto found = std::ranges::find(saved, kRecordKey, &engine::Record::key);
  if (found == saved.end()) return;
  evidence_.restore(found->json);
  save();
}

void EvidenceKeeper::attach() { evidence_.attach(engine_.house(), now()); }

void EvidenceKeeper::settle_soon() {
  if (!saving_.is_running()) saving_.start(kSavingPause, [this] { save(); });
  if (settling_.is_running()) return;
  settling_.start(kSettlingPause, [this] {
    if (evidence_.settle(engine_.house(), now())) settle_soon();
  });
}

void EvidenceKeeper::save() { saver_.keep(kRecordKey, evidence_.to_json()); }

void EvidenceKeeper::finish() {
  settling_.cancel();
  if (saving_.is_running()) save();
  saving_.cancel();
}

}  // namespace lamplighter::host
