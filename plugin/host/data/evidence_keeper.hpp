#pragma once

#include "host/data/saver.hpp"
#include "moving/evidence.hpp"

namespace lamplighter::host {

/// Gathers the evidence on the rules in shadow of a running house, and saves it now and then.
class EvidenceKeeper {
 public:
  EvidenceKeeper(net::Loop& loop, const engine::Engine& engine, Saver& saver)
      : engine_{engine}, saver_{saver}, settling_{loop}, saving_{loop} {}

  /// Before the start.
  void restore(const std::vector<engine::Record>& saved);
  /// The engine has started, or has a new house.
  void attach();
  template <class Act>
  void record(const Act& act) {
    evidence_.record(act, engine_.core(), now());
    settle_soon();
  }
  void observe(const engine::Outcome& outcome) {
    if (!engine_.house().replacements.empty()) evidence_.observe(outcome);
  }
  /// Before the saver finishes.
  void finish();

  [[nodiscard]] const moving::Evidence& evidence() const { return evidence_; }

 private:
  static engine::Millis now();
  void settle_soon();
  void save();

  const engine::Engine& engine_;
  Saver& saver_;
  moving::Evidence evidence_;
  net::Timer settling_;
  net::Timer saving_;
};

}  // namespace lamplighter::host
