#include "server/cli/print.h"

#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cwchar>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "google/protobuf/json/json.h"
#include "server/text/escape.h"
#include "server/wire/time.h"

namespace assay {
namespace {

constexpr size_t kLongestMessage = 4000;

// Korean letters, for one, take two columns.
size_t Width(const std::string& text) {
  std::wstring wide(text.size(), L'\0');
  const size_t count = std::mbstowcs(wide.data(), text.c_str(), wide.size());
  if (count > wide.size()) return text.size();
  const int width = wcswidth(wide.data(), count);
  return width < 0 ? count : width;
}

std::string ThreeDigits(double value, std::string_view unit) {
  int decimals = value < 9.995 ? 2 : 1;
  if (value >= 99.95 || value == static_cast<double>(static_cast<int64_t>(value))) decimals = 0;
  return absl::StrFormat("%.*f %s", decimals, value, unit);
}

std::string ToJson(const google::protobuf::Message& message,
                   const google::protobuf::json::PrintOptions& options) {
  std::string json;
  const absl::Status status = google::protobuf::json::MessageToJsonString(message, &json, options);
  if (!status.ok()) Complain(status.message());
  return json;
}

}  // namespace

void Print(std::string_view bytes) { std::fwrite(bytes.data(), 1, bytes.size(), stdout); }

void PrintJson(const google::protobuf::Message& message) {
  Print(ToJson(message, {.add_whitespace = true}));
}

void PrintJsonLine(const google::protobuf::Message& message) { Print(ToJson(message, {}) + "\n"); }

void Complain(std::string_view message) {
  absl::FPrintF(stderr, "assay: %s\n", Printable(message, kLongestMessage));
}

void Remark(std::string_view message) {
  if (isatty(STDERR_FILENO) != 0)
    absl::FPrintF(stderr, "%s\n", Printable(message, kLongestMessage));
}

std::string FormatDuration(const google::protobuf::Duration& duration) {
  const double nanoseconds = absl::ToDoubleNanoseconds(FromProto(duration));
  if (nanoseconds < 1e3) return ThreeDigits(nanoseconds, "ns");
  if (nanoseconds < 1e6) return ThreeDigits(nanoseconds / 1e3, "µs");
  if (nanoseconds < 1e9) return ThreeDigits(nanoseconds / 1e6, "ms");
  return ThreeDigits(nanoseconds / 1e9, "s");
}

std::string FormatFileSize(int64_t bytes) {
  if (bytes < 1000) return absl::StrCat(bytes, " B");
  return bytes < 1'000'000 ? ThreeDigits(static_cast<double>(bytes) / 1024, "KiB")
                           : FormatBytes(bytes);
}

std::string FormatBytes(int64_t bytes) {
  return ThreeDigits(static_cast<double>(bytes) / (1 << 20), "MiB");
}

std::string FormatVerdict(v1::Verdict verdict, std::string_view reason) {
  return absl::StrCat(EnumWords(v1::Verdict_Name(verdict)), reason.empty() ? "" : ": ",
                      Printable(reason, kLongestMessage));
}

Table::Table(std::vector<std::string> headings) {
  for (std::string& heading : headings) {
    right_aligned_.push_back(heading.starts_with('>'));
    if (right_aligned_.back()) heading.erase(0, 1);
  }
  rows_.push_back(std::move(headings));
}

void Table::Add(std::vector<std::string> cells) {
  for (std::string& cell : cells) cell = Printable(cell, kLongestMessage);
  cells.resize(right_aligned_.size());
  rows_.push_back(std::move(cells));
}

std::string Table::ToString() const {
  std::vector<size_t> widths(right_aligned_.size());
  for (const auto& row : rows_) {
    for (size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], Width(row[i]));
  }
  std::string text;
  for (const auto& row : rows_) {
    std::string line;
    for (size_t i = 0; i < widths.size(); ++i) {
      const std::string padding(widths[i] - Width(row[i]), ' ');
      absl::StrAppend(&line, right_aligned_[i] ? padding + row[i] : row[i] + padding, "  ");
    }
    absl::StrAppend(&text, absl::StripTrailingAsciiWhitespace(line), "\n");
  }
  return text;
}

}  // namespace assay
