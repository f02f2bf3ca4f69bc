#include "store/compression.hpp"

#include <zstd.h>

#include <utility>

#include "store/database.hpp"

namespace lamplighter::store {
namespace {

constexpr int kFastLevel = 1;
constexpr int kThoroughLevel = 6;
/// Larger tables gain little on such regular text, and would take megabytes.
constexpr int kTableBits = 14;
/// No later part of a frame can begin so, since that would announce a block of more than the largest size.
constexpr std::string_view kFrameStart = "\x28\xB5\x2F\xFD";

std::size_t checked(std::size_t result) {
  if (ZSTD_isError(result) != 0) throw Error{std::string{"cannot compress: "} + ZSTD_getErrorName(result)};
  return result;
}

}  // namespace

void Compressor::Free::operator()(ZSTD_CCtx* context) const { ZSTD_freeCCtx(context); }
void Decompressor::Free::operator()(ZSTD_DCtx* context) const { ZSTD_freeDCtx(context); }

std::string Compressor::add(std::string_view text, Effort effort) {
  if (!context_) context_.reset(ZSTD_createCCtx());
  if (!context_) throw std::bad_alloc{};
  if (std::exchange(effort_, effort) != effort || !is_in_frame_) {
    checked(ZSTD_CCtx_reset(context_.get(), ZSTD_reset_session_only));
    for (const auto& [parameter, value] :
         {std::pair{ZSTD_c_compressionLevel, effort == Effort::fast ? kFastLevel : kThoroughLevel},
          {ZSTD_c_windowLog, reach_},
          {ZSTD_c_hashLog, kTableBits},
          {ZSTD_c_chainLog, kTableBits}})
      checked(ZSTD_CCtx_setParameter(context_.get(), parameter, value));
  }
  is_in_frame_ = false;
  std::string bytes;
  ZSTD_inBuffer input{text.data(), text.size(), 0};
  ZSTD_outBuffer output{};
  do {
    bytes.resize((2 * bytes.size()) + (text.size() / 16) + 64);
    output = {bytes.data(), bytes.size(), output.pos};
  } while (checked(ZSTD_compressStream2(context_.get(), &output, &input, ZSTD_e_flush)) > 0);
  is_in_frame_ = true;
  bytes.resize(output.pos);
  return bytes;
}

Decompressor::Decompressor() : context_{ZSTD_createDCtx()} {
  if (!context_) throw std::bad_alloc{};
}

std::string Decompressor::add(std::string_view bytes) {
  if (bytes.starts_with(kFrameStart)) ZSTD_DCtx_reset(context_.get(), ZSTD_reset_session_only);
  std::string text;
  ZSTD_inBuffer input{bytes.data(), bytes.size(), 0};
  ZSTD_outBuffer output{};
  for (std::size_t left = 1; input.pos < input.size || (left > 0 && output.pos == output.size);) {
    text.resize((2 * text.size()) + (8 * bytes.size()) + 64);
    output = {text.data(), text.size(), output.pos};
    left = ZSTD_decompressStream(context_.get(), &output, &input);
    if (ZSTD_isError(left) != 0) throw Error{"a compressed row cannot be read", true};
  }
  text.resize(output.pos);
  return text;
}

std::string compress(std::string_view text) {
  std::string bytes(ZSTD_compressBound(text.size()), '\0');
  bytes.resize(checked(ZSTD_compress(bytes.data(), bytes.size(), text.data(), text.size(), kFastLevel)));
  return bytes;
}

}  // namespace lamplighter::store
