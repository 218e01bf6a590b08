#include "server/http/judge0/config.h"

#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "re2/re2.h"
#include "server/status/status.h"
#include "server/text/decode.h"
#include "server/text/escape.h"

namespace assay {

// Times are in seconds, and sizes in KiB.
Judge0Config::Judge0Config()
    : values_({
          {"maintenance_mode", false},
          {"enable_wait_result", true},
          {"enable_compiler_options", true},
          {"enable_command_line_arguments", true},
          {"enable_submission_delete", true},
          {"enable_additional_files", true},
          {"enable_batched_submissions", true},
          {"max_submission_batch_size", 20},
          {"max_extract_size", 10'240},
          {"redirect_stderr_to_stdout", false},
          {"enable_per_process_and_thread_time_limit", false},
          {"enable_per_process_and_thread_memory_limit", false},
          {"cpu_time_limit", 5.0},
          {"max_cpu_time_limit", 15.0},
          {"cpu_extra_time", 1.0},
          {"max_cpu_extra_time", 5.0},
          {"wall_time_limit", 10.0},
          {"max_wall_time_limit", 20.0},
          {"memory_limit", 128'000},
          {"max_memory_limit", 512'000},
          {"stack_limit", 64'000},
          {"max_stack_limit", 128'000},
          {"max_processes_and_or_threads", 60},
          {"max_max_processes_and_or_threads", 120},
          {"max_file_size", 1024},
          {"max_max_file_size", 4096},
          {"number_of_runs", 1},
          {"max_number_of_runs", 20},
      }) {}

absl::StatusOr<Judge0Config> Judge0Config::Parse(std::string_view text, bool server_authenticates) {
  static const LazyRE2 kSetting = {R"re((?:export\s+)?(\w+)\s*=\s*["']?(.*?)["']?(?:\s+#.*)?)re"};
  static const LazyRE2 kGuard = {"AUTH[NZ]_TOKEN|(DIS)?ALLOW_IP"};
  Judge0Config config;
  int number = 0;
  for (std::string_view line : absl::StrSplit(CleanInput(text), '\n')) {
    const std::string place = absl::StrCat("line ", ++number);
    line = absl::StripAsciiWhitespace(line);
    if (line.empty() || line.starts_with('#')) continue;
    std::string name;
    std::string value;
    // The line is not quoted, since it may have a password.
    if (!RE2::FullMatch(line, *kSetting, &name, &value)) {
      return absl::InvalidArgumentError(place + " is not NAME=VALUE");
    }
    if (value.empty()) continue;
    if (RE2::FullMatch(name, *kGuard) && !server_authenticates) {
      return absl::InvalidArgumentError(absl::StrCat(
          place, ": ", name, " has no effect here; guard the server with --tokens FILE"));
    }
    RETURN_IF_ERROR(
        InContext(absl::StrCat(place, ": ", name), config.Set(absl::AsciiStrToLower(name), value)));
  }
  for (const auto& [name, value] : config.values_) {
    const json::value& most = FieldOf(config.values_, absl::StrCat("max_", std::string_view(name)));
    if (most.is_null() || NumberIn(value) <= NumberIn(most)) continue;
    const std::string upper = absl::AsciiStrToUpper(name);
    return absl::InvalidArgumentError(absl::StrCat(upper, " is above MAX_", upper));
  }
  return config;
}

absl::Status Judge0Config::Set(std::string_view name, std::string_view text) {
  json::value* const value = values_.if_contains(name);
  if (value == nullptr) {
    passed_over_.push_back(absl::AsciiStrToUpper(name));
    return absl::OkStatus();
  }
  if (value->is_bool()) {
    if (absl::SimpleAtob(text, &value->get_bool())) return absl::OkStatus();
    return absl::InvalidArgumentError(Quote(text) + " is neither true nor false");
  }
  const std::optional<double> number = NumberIn(json::value(text));
  if (!number || *number < 0 || *number > 1e9) {
    return absl::InvalidArgumentError(Quote(text) + " is not a number from 0 to a billion");
  }
  *value = value->is_double() ? json::value(*number) : json::value(static_cast<int64_t>(*number));
  return absl::OkStatus();
}

}  // namespace assay
