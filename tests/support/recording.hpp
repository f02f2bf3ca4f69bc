#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "expr/random.hpp"
#include "store/journal/recorder.hpp"

namespace lamplighter::test {

/// Runs a house as the server does, on a made-up clock, and keeps its journal. Its devices and web
/// servers answer after a while or never, and its timers fire a little late.
class Recording {
 public:
  Recording(std::shared_ptr<const config::House> house, std::uint64_t seed);

  void apply(const engine::Input& given);
  /// A device of the adapter `hub` changes by itself.
  void report(const std::string& id, const expr::Value& state);
  void advance(engine::Millis duration);
  void restart(engine::Millis down);
  void reload(std::shared_ptr<const config::House> house);

  /// What has been added to the journal since the last call. A restart loses what has not been taken.
  store::Batch take_batch() { return recorder_->take(); }
  [[nodiscard]] engine::Millis wall() const { return now_.wall; }
  [[nodiscard]] std::uint64_t outputs() const { return outputs_; }

  /// One command in this many is ignored; 0 for none.
  std::uint64_t deafness = 0;

 private:
  void start();
  void carry_out(const engine::Outcome& outcome);

  std::shared_ptr<const config::House> house_;
  expr::Random random_;
  engine::Now now_;
  std::unique_ptr<engine::Engine> engine_;
  std::unique_ptr<store::Recorder> recorder_;
  std::map<std::string, std::string> disk_;
  std::map<std::string, expr::Value> devices_;
  /// By steady time.
  std::multimap<engine::Millis, engine::Input> answers_;
  std::uint64_t outputs_ = 0;
};

}  // namespace lamplighter::test
