#pragma once

#include <exception>
#include <string_view>

#include "engine/messages.hpp"

namespace lamplighter::host {

/// Writes a line to standard error. Control characters in `text` are escaped, so that what a device
/// or client sent cannot pass for another line.
void log(engine::Severity severity, std::string_view text);
/// For a report that has several lines of its own.
void log_lines(engine::Severity severity, std::string_view text);
void show_debug_messages(bool show);

/// An alert tells the first line of a report, and logs it. This logs one that has more.
void log_if_longer(std::string_view report);
/// What went wrong, in words.
std::string report_of(const std::exception& error);

}  // namespace lamplighter::host
