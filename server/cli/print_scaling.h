// These take any message that has `cpu_time` and `scaled_cpu_time`.

#ifndef SERVER_CLI_PRINT_SCALING_H_
#define SERVER_CLI_PRINT_SCALING_H_

#include <string>

#include "absl/strings/str_cat.h"
#include "server/cli/print.h"
#include "server/wire/time.h"

namespace assay {

// Empty if scaling made no difference worth a word.
template <typename Timed>
std::string FormatScaling(const Timed& timed, bool is_uncertain) {
  const absl::Duration measured = FromProto(timed.cpu_time());
  const bool differs =
      timed.has_scaled_cpu_time() &&
      absl::AbsDuration(FromProto(timed.scaled_cpu_time()) - measured) > measured / 50;
  if (!differs && !is_uncertain) return "";
  return absl::StrCat("counts as ", FormatDuration(timed.scaled_cpu_time()),
                      is_uncertain ? ", uncertain" : "");
}

template <typename Timed>
std::string FormatCpuTime(const Timed& timed, bool is_uncertain = false) {
  const std::string scaling = FormatScaling(timed, is_uncertain);
  return FormatDuration(timed.cpu_time()) + (scaling.empty() ? "" : " (" + scaling + ")");
}

}  // namespace assay

#endif  // SERVER_CLI_PRINT_SCALING_H_
