#pragma once

#include <cstddef>
#include <string>
#include <string_view>

/// UTF-8 text. Positions and lengths that users see count code points.
namespace lamplighter::expr {

inline bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }
inline bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

std::size_t count_characters(std::string_view text);
/// The byte at which character `position` starts, or the size if there are fewer.
std::size_t byte_of_character(std::string_view text, std::size_t position);

/// Reads the character at `at` and moves past it. A malformed one gives U+FFFD.
char32_t next_character(std::string_view text, std::size_t& at);
void append_character(std::string& text, char32_t character);

/// The offset of the first malformed byte, or npos.
std::size_t find_invalid_utf8(std::string_view text);
/// `text` with every malformed sequence replaced by U+FFFD.
std::string repair_utf8(std::string_view text);
/// From an encoding by its usual name. What is malformed becomes `?`.
std::string to_utf8(std::string_view bytes, const char* encoding);

bool is_white_space(char32_t character);
bool starts_name(char32_t character);
bool continues_name(char32_t character);
/// Whether an expression can use all of `text` as one name.
bool is_name(std::string_view text);
/// The composed form (NFC), so that a name matches however the editor saved its accents.
std::string normalise_name(std::string_view text);

/// `é` becomes `e`, and so on.
std::string without_accents(std::string_view text);

std::string_view trim_start(std::string_view text);
std::string_view trim_end(std::string_view text);
inline std::string_view trim(std::string_view text) { return trim_end(trim_start(text)); }
std::string to_upper(std::string_view text);
std::string to_lower(std::string_view text);

inline bool is_control(char byte) { return static_cast<unsigned char>(byte) < ' ' || byte == 0x7F; }
/// With a space for each control character.
std::string on_one_line(std::string text);
/// With `\n` for each line break, and `\x1b` or the like for other control characters.
std::string escape_controls(std::string_view text);

/// `text` in double quotes for a message, on one line, and cut short if it is long.
std::string in_quotes(std::string_view text);

}  // namespace lamplighter::expr
