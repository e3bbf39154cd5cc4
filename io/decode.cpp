// ICU names a file's encoding and converts it.

#include "io/decode.hpp"

// ICU's C++ wrappers would only add to the time that this takes to compile.
#define U_SHOW_CPLUSPLUS_API 0

#include <fmt/format.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/ucsdet.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>

#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

void require_success(UErrorCode status, const std::string& file_name) {
  if (U_FAILURE(status) != 0) {
    throw InputError(fmt::format("{}: cannot decode the file: {}", file_name, u_errorName(status)));
  }
}

// ICU's best match among the Unicode encodings. Its matches of legacy code pages are guesses from letter
// frequencies: they can outrank UTF-8 on prose with one accent, and would change names without a word.
std::string encoding_of(std::string_view bytes, const std::string& file_name) {
  constexpr int no_evidence = 10;  // the confidence in UTF-16 that ICU gives to any bytes at all
  // Enough for a mark, or for the ASCII character that our files start with. Later text could only mislead:
  // a row of U+2500 in UTF-16 is a row of '%' in the other byte order.
  const std::string_view start = bytes.substr(0, 4);
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<UCharsetDetector, void (*)(UCharsetDetector*)> detector(ucsdet_open(&status),
                                                                                ucsdet_close);
  ucsdet_setText(detector.get(), start.data(), static_cast<std::int32_t>(start.size()), &status);
  std::int32_t count = 0;
  const UCharsetMatch** const matches = ucsdet_detectAll(detector.get(), &count, &status);
  for (const UCharsetMatch* match : std::span(matches, count)) {
    std::string name = ucsdet_getName(match, &status);
    if (name.starts_with("UTF-") && ucsdet_getConfidence(match, &status) > no_evidence) return name;
  }
  throw InputError(
      fmt::format("{}:1: this is not UTF-8, UTF-16 or UTF-32 text; save the file as UTF-8", file_name));
}

// ICU calls this for bytes that are no character. Its own substitute, U+FFFD, may rightly be in a file.
void substitute_zero(const void* /*context*/, UConverterToUnicodeArgs* conversion, const char* /*bytes*/,
                     std::int32_t /*length*/, UConverterCallbackReason reason, UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;  // the converter is only being reset or closed
  const UChar zero = 0;
  *status = U_ZERO_ERROR;
  ucnv_cbToUWriteUChars(conversion, &zero, 1, 0, status);
}

// With a zero for each sequence that is not valid in `encoding`.
std::string to_utf8(std::string_view bytes, const std::string& encoding, const std::string& file_name) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<UConverter, void (*)(UConverter*)> converter(ucnv_open(encoding.c_str(), &status),
                                                                     ucnv_close);
  ucnv_setToUCallBack(converter.get(), substitute_zero, nullptr, nullptr, nullptr, &status);
  std::string text(bytes.size() + bytes.size() / 2, '\0');  // two bytes of UTF-16 become at most three
  text.resize(ucnv_toAlgorithmic(UCNV_UTF8, converter.get(), text.data(),
                                 static_cast<std::int32_t>(text.size()), bytes.data(),
                                 static_cast<std::int32_t>(bytes.size()), &status));
  require_success(status, file_name);
  return text;
}

void use_line_feeds(std::string& text) {
  std::size_t kept = std::min(text.find('\r'), text.size());
  for (std::size_t i = kept; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] == '\n') continue;
    text[kept++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(kept);
}

}  // namespace

std::string decode_text(std::string_view bytes, const std::string& file_name) {
  if (bytes.empty()) return "";
  const std::string encoding = encoding_of(bytes, file_name);
  std::string text = to_utf8(bytes, encoding, file_name);
  use_line_feeds(text);
  if (const std::size_t zero = text.find('\0'); zero != std::string::npos) {
    throw InputError(fmt::format("{}:{}: this line is not {} text; save the file as UTF-8", file_name,
                                 std::ranges::count(std::string_view(text).substr(0, zero), '\n') + 1,
                                 encoding));
  }
  // A tool that adds a mark does not always see that there is one.
  constexpr std::string_view mark = "\uFEFF";
  std::size_t start = 0;
  while (std::string_view(text).substr(start).starts_with(mark)) start += mark.size();
  text.erase(0, start);
  return text;
}

}  // namespace slipcheck
