#pragma once

#include <memory>
#include <string_view>

namespace lamplighter::host {

/// Writes on a thread of its own, so that a reader who is slow or stuck cannot stop the house. The
/// descriptor is not made non-blocking, since its flags are shared with other processes.
class LogWriter {
 public:
  explicit LogWriter(int descriptor);
  LogWriter(const LogWriter&) = delete;
  LogWriter& operator=(const LogWriter&) = delete;
  /// Gives what is left a moment to be read.
  ~LogWriter();

  /// While the reader keeps up, the text has been written when this returns, so a crash does not lose it.
  /// Returns false if it was dropped, because too much is waiting.
  bool write(std::string_view text);

 private:
  struct Shared;
  /// A thread that is stuck in a write outlives this object.
  std::shared_ptr<Shared> shared_;
};

}  // namespace lamplighter::host
