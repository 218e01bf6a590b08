#include "solvers/sdk/writer.h"

#include "absl/strings/str_format.h"

namespace assay::sdk {

void Writer::Write(std::string_view word) {
  if (!text_.empty() && text_.back() != '\n') text_ += ' ';
  text_ += word;
}

void Writer::Write(Fixed number) { Write(absl::StrFormat("%.*f", number.decimals, number.value)); }

}  // namespace assay::sdk
