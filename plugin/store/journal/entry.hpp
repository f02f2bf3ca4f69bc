#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "expr/record.hpp"
#include "store/journal/secret_marks.hpp"

namespace lamplighter::store {

/// One call to the engine, as the journal has it: all that is needed to make it again, and what left
/// the engine as a result. docs/storage.md describes its line of JSON.
struct Entry {
  enum class Kind : std::uint8_t {
    input,
    start,  ///< From `records`.
    reload,
    snapshot,  ///< No call: `records` are the state at that moment.
    stop,      ///< No call: the house has run up to this moment.
  };
  /// A command, or a one-off effect.
  struct Output {
    /// A device's id, or an action's name.
    std::string what;
    expr::Value value;
    std::uint64_t ticket = 0;

    [[nodiscard]] bool is_command() const { return what.find('>') != std::string::npos; }
  };

  Kind kind = Kind::input;
  engine::Now now;
  /// How long a timer had been due.
  engine::Millis late = 0;
  engine::Input input;
  /// The ids of the readings that were a device's answer to a command.
  std::vector<std::string> echoes;
  /// The state of the random generator before a step that drew from it.
  std::optional<std::uint64_t> random;
  std::vector<Output> outputs;
  std::vector<engine::Record> records;
  /// For all but an input: which rules were running.
  std::uint64_t house = 0;
  /// For a start, a reload or a snapshot: see device_prints(). Null in formats before 4.
  expr::Value devices = {};
};

std::vector<Entry::Output> outputs_of(const engine::HouseView& view, const std::vector<engine::Effect>& effects);

/// Writes entries as lines, with each secret of the house replaced by its name.
class EntryWriter {
 public:
  /// Before the first line, and whenever the engine has a new house.
  void attach(const config::House& house);
  /// The line, without its end, is good until the next call. To spare copies, the entry's own `input`, `echoes`
  /// and `outputs` are ignored, as are a snapshot's `records`: they come from `input`, `outcome` and the engine.
  std::string_view line(const engine::Engine& engine, const Entry& entry, const engine::Input* input,
                        const engine::Outcome* outcome);

 private:
  expr::RecordWriter out_;
  std::string hidden_;
  SecretMarker marker_;
  std::uint64_t house_print_ = 0;
  /// As JSON.
  std::string device_prints_;
  /// Otherwise the bulk that devices report under `raw` is left out.
  bool reads_raw_ = false;
};

/// The secrets are those of `house`. Throws expr::Error.
Entry decode(const config::House& house, std::string_view line);

/// An object with a fingerprint of the keys by which its adapter reads each device, by id. One with none is left out.
/// Under `raw` is whether that attribute is recorded.
expr::Value device_prints(const config::House& house);
/// Changes with the text of the house's files.
std::uint64_t fingerprint_of(const config::House& house);

}  // namespace lamplighter::store
