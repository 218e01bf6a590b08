#include "solvers/sdk/writer.h"

#include <cmath>

#include "solvers/sdk/misuse.h"
#include "solvers/sdk/plain_decimal.h"

namespace assay::sdk {

void Writer::Write(std::string_view word) {
  if (!text_.empty() && text_.back() != '\n') text_ += ' ';
  text_ += word;
}

void Writer::Write(Fixed number) { Write(internal::WithDecimals(number.value, number.decimals)); }

void Writer::WriteReal(double value) {
  if (!std::isfinite(value)) internal::Misuse("the plugin wrote ", value, " as a number");
  internal::wrote_plain_real = true;
  Write(internal::PlainDecimal(value));
}

}  // namespace assay::sdk
