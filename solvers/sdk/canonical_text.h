#ifndef SOLVERS_SDK_CANONICAL_TEXT_H_
#define SOLVERS_SDK_CANONICAL_TEXT_H_

#include <string>
#include <string_view>
#include <utility>

#include "solvers/sdk/reader_hooks.h"

namespace assay::sdk::internal {

// Writes out what a reader reads, with single spaces and only the empty lines that it asks for.
class CanonicalText final : public Reader::Hooks {
 public:
  CanonicalText(Reader& reader, size_t expected_bytes) : Hooks(reader) {
    text_.reserve(expected_bytes);
  }

  std::string& text() { return text_; }

  void OnToken(std::string_view token) override {
    if (!text_.empty() && text_.back() != '\n') text_ += ' ';
    text_ += token;
    has_line_ = true;
  }
  void OnList() override { has_line_ = true; }
  void OnLineEnd() override {
    if (std::exchange(has_line_, false)) text_ += '\n';
  }

 private:
  std::string text_;
  bool has_line_ = false;
};

}  // namespace assay::sdk::internal

#endif  // SOLVERS_SDK_CANONICAL_TEXT_H_
