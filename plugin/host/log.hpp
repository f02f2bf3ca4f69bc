#pragma once

#include <string_view>

#include "engine/messages.hpp"

namespace lamplighter::host {

/// Writes a line to standard error. Control characters in `text` are escaped, so that what a device
/// or client sent cannot pass for another line.
void log(engine::Severity severity, std::string_view text);
/// For a report that has several lines of its own.
void log_lines(engine::Severity severity, std::string_view text);
void show_debug_messages(bool show);

}  // namespace lamplighter::host
