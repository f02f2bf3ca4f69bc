#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

/// Zstandard. Everything throws store::Error.
namespace lamplighter::store {

/// Compresses a series of texts as one frame, so that each can refer to those before it, however short it is.
class Compressor {
 public:
  enum class Effort : std::uint8_t { fast, thorough };

  /// A text can refer to the 2^`reach` bytes before it.
  explicit Compressor(int reach) : reach_{reach} {}

  /// The next text begins a new frame, which needs none before it.
  void restart() { is_in_frame_ = false; }
  /// A change of `effort` begins a new frame too.
  std::string add(std::string_view text, Effort effort);

 private:
  struct Free {
    void operator()(ZSTD_CCtx_s* context) const;
  };

  int reach_;
  Effort effort_ = Effort::fast;
  bool is_in_frame_ = false;
  std::unique_ptr<ZSTD_CCtx_s, Free> context_;
};

/// Takes what a Compressor gave, in the same order, from the start of any frame.
class Decompressor {
 public:
  Decompressor();
  std::string add(std::string_view bytes);

 private:
  struct Free {
    void operator()(ZSTD_DCtx_s* context) const;
  };
  std::unique_ptr<ZSTD_DCtx_s, Free> context_;
};

/// One whole frame.
std::string compress(std::string_view text);

}  // namespace lamplighter::store
