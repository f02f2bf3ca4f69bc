#pragma once

#include <deque>
#include <memory>
#include <string>

#include "adapters/adapter.hpp"
#include "adapters/kit/reporter.hpp"

namespace lamplighter::test {

/// A hub's session, with lines of text in place of its socket.
class Protocol {
 public:
  virtual ~Protocol() = default;

  virtual void attach(const config::Adapter& /*settings*/) {}
  virtual void connect() = 0;
  virtual void disconnect() = 0;
  /// Throws expr::Error if the hub could not have said this now.
  virtual void hear(std::string_view line) = 0;
  /// Returns the steady time at which to call again.
  virtual expr::Millis keep_time() = 0;
  virtual void command(const std::string& id, const expr::Value& setting) = 0;
  virtual void send(const engine::Outgoing& outgoing, const adapters::Adapter::OnSent& done) = 0;
  virtual void observe(const engine::Outcome& /*outcome*/) {}

  /// What it has said, and the transcript has not got to yet.
  std::deque<std::string> said;
};

/// By the adapter's type. `now` is the transcript's clock.
std::unique_ptr<Protocol> make_protocol(const config::Adapter& settings, adapters::Port& port,
                                        adapters::Reporter& reporter, const engine::Now& now);

}  // namespace lamplighter::test
