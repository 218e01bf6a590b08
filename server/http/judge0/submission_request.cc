#include "server/http/judge0/submission_request.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "boost/json/serialize.hpp"
#include "server/formats/archive.h"
#include "server/http/judge0/languages.h"
#include "server/judging/run_request.h"
#include "server/languages/entry_point.h"
#include "server/languages/submitted.h"
#include "server/text/command_line.h"
#include "server/text/decode.h"
#include "server/text/escape.h"
#include "server/wire/time.h"

namespace assay {
namespace {

constexpr int kMaxOptionCharacters = 512;
constexpr int kLastArchivedLanguage = 42;

bool IsBlankText(std::string_view text) { return absl::StripAsciiWhitespace(text).empty(); }

// Reads each field as Rails would, and notes what it makes of those that are only echoed.
class Judge0Reader {
 public:
  Judge0Reader(const json::object& fields, bool is_base64, const Judge0Rules& rules)
      : fields_(fields), is_base64_(is_base64), rules_(rules) {}

  Judge0Request Read() && {
    const std::optional<std::string> source = Bytes("source_code", is_base64_);
    ReadLanguage();
    ReadFiles();
    ReadProgram(source.value_or(""));
    ReadInputAndAnswer();
    ReadLimits();
    ReadArguments();
    ReadCallback();
    options_.set_plain(true);
    options_.set_merge_stderr(Flag("redirect_stderr_to_stdout"));
    Flag("enable_per_process_and_thread_time_limit");
    Flag("enable_per_process_and_thread_memory_limit");
    if (Flag("enable_network")) Refuse("enable_network", "enabling network is not allowed");
    run_.set_note(json::serialize(echoed_));
    return std::move(read_);
  }

 private:
  void ReadLanguage() {
    const std::string text = Text("language_id").value_or("");
    if (IsBlankText(text)) Refuse("language_id", "can't be blank");
    const int number = WholeNumberIn(FieldOf(fields_, "language_id"));
    const Judge0Language* const known = Judge0Language::Find(number);
    const std::string id(known == nullptr ? "" : known->id);
    const auto definition = rules_.languages.by_id().find(id);
    if (definition == rules_.languages.by_id().end() ||
        (rules_.judges_alone && !definition->second.toolchain.ok())) {
      const bool is_archived = number >= 1 && number <= kLastArchivedLanguage;
      return Refuse(
          "language_id",
          absl::StrCat("language with id ", Printable(text, 40),
                       is_archived ? " is archived and cannot be used anymore" : " doesn't exist"));
    }
    language_ = known;
    definition_ = &definition->second;
    read_.request.mutable_program()->set_language(id);
    auto& labels = *read_.request.mutable_labels();
    labels[kApiLabel] = kJudge0Api;
    labels[kLanguageIdLabel] = absl::StrCat(number);
  }

  bool Is(int number) const { return language_ != nullptr && language_->number == number; }

  void ReadFiles() {
    constexpr std::string_view kName = "additional_files";
    const std::optional<std::string> zip = Bytes(kName, /*is_base64=*/true);
    if (zip) echoed_[kName] = ToBase64Lines(*zip);
    if (zip.value_or("").empty()) {
      if (Is(Judge0Language::kMultiFile) && !read_.errors.contains(kName))
        Refuse(kName, "can't be blank");
      return;
    }
    if (!rules_.config.IsOn("enable_additional_files")) {
      return Refuse(kName, "setting additional files is not allowed");
    }
    const int64_t max_bytes =
        std::min(Kibibytes(rules_.config.Number("max_extract_size")), RunLimits().scratch_bytes);
    auto files = UnzipInMemory(*zip, max_bytes, static_cast<int>(kMaxWorkFiles) - 1);
    if (!files.ok()) return Refuse(kName, files.status().message());
    for (auto& [name, bytes] : *files) {
      if (ToValidUtf8(name) != name) return Refuse(kName, Quote(name) + " is not a name in UTF-8");
      (*run_.mutable_files())[name] = std::move(bytes);
    }
    if (Is(Judge0Language::kMultiFile) && run_.files().count("run") == 0) {
      Refuse(kName, "must have a script named run at its top");
    }
  }

  void ReadProgram(const std::string& source) {
    constexpr std::string_view kName = "source_code";
    v1::Program& program = *read_.request.mutable_program();
    auto& files = *run_.mutable_files();
    if (Is(Judge0Language::kMultiFile)) {
      if (!IsBlankText(source)) Refuse(kName, "must be blank");
      program.set_source(files["run"] + "\n");
      program.set_file_name("run");
      files.erase("run");
      // Bash would take a carriage return for a part of a command.
      if (files.contains("compile")) files["compile"] = CleanText(files["compile"]);
    } else if (IsBlankText(source)) {
      if (!read_.errors.contains(kName)) Refuse(kName, "can't be blank");
    } else if (Is(Judge0Language::kExecutable)) {
      program.set_source(absl::StrCat("exec ./", kExecutableFile, " \"$@\"\n"));
      program.set_file_name("run");
      files[kExecutableFile] = source;
      files.erase("compile");
    } else if (std::ssize(source) > kMaxProgramBytes) {
      Refuse(kName, absl::StrCat("is too long (maximum is ", kMaxProgramBytes, " bytes)"));
    } else {
      program.set_source(source);
      if (language_ != nullptr) program.set_file_name(language_->source_file);
    }
  }

  void ReadInputAndAnswer() {
    std::optional<std::string> input = Bytes("stdin", is_base64_);
    if (!input) echoed_["stdin"] = nullptr;
    run_.set_input(std::move(input).value_or(""));
    std::optional<std::string> expected = Bytes("expected_output", is_base64_);
    if (!expected) return;
    run_.set_expected_output(*std::move(expected));
    run_.mutable_comparison()->set_mode(v1::Comparison::MODE_EXACT);
    options_.set_trim_line_ends(true);
  }

  void ReadLimits() {
    options_.set_run_count(static_cast<int>(Limit("number_of_runs", std::nullopt)));
    const double cpu_seconds = Limit("cpu_time_limit", 0);
    Limit("cpu_extra_time", 0);
    const double wall_seconds = Limit("wall_time_limit", 1);
    v1::Limits& limits = *read_.request.mutable_limits();
    // For Judge0, a time, a stack or a file size of 0 is no limit.
    *limits.mutable_cpu_time() =
        ToProto(absl::Seconds(cpu_seconds == 0 ? wall_seconds : cpu_seconds));
    *options_.mutable_wall_time() = ToProto(absl::Seconds(wall_seconds));
    limits.set_memory_bytes(Kibibytes(Limit("memory_limit", 2048)));
    const int64_t stack_bytes = Kibibytes(Limit("stack_limit", 0));
    if (stack_bytes != 0) options_.set_stack_bytes(std::max(stack_bytes, kLeastStackBytes));
    options_.set_processes(static_cast<int>(Limit("max_processes_and_or_threads", std::nullopt)));
    const double file_size = Limit("max_file_size", 0);
    const int64_t file_bytes =
        Kibibytes(file_size < 1 ? rules_.config.Number("max_max_file_size") : file_size);
    limits.set_output_bytes(std::min(file_bytes, kMaxRunOutputBytes));
  }

  void ReadArguments() {
    if (language_ != nullptr && !language_->compiler_argument.empty() &&
        definition_->TakesCompilerArguments()) {
      options_.add_compiler_arguments(language_->compiler_argument);
    }
    std::vector<std::string> options = Words("compiler_options");
    // It is where Judge0 looks for the program anyway, and would hide it from us.
    const auto usual_output = std::ranges::search(options, std::array{"-o", "a.out"});
    options.erase(usual_output.begin(), usual_output.end());
    if (!options.empty() && !rules_.config.IsOn("enable_compiler_options")) {
      Refuse("compiler_options", "setting compiler options is not allowed");
    } else if (!options.empty() && definition_ != nullptr &&
               !definition_->TakesCompilerArguments()) {
      Refuse("compiler_options",
             IsInterpreted(*definition_)
                 ? "setting compiler options is only allowed for compiled languages"
                 : "setting compiler options is not allowed for this language");
    }
    options_.mutable_compiler_arguments()->Add(options.begin(), options.end());

    const std::vector<std::string> arguments = Words("command_line_arguments");
    if (!arguments.empty() && !rules_.config.IsOn("enable_command_line_arguments")) {
      Refuse("command_line_arguments", "setting command line arguments is not allowed");
    }
    run_.mutable_arguments()->Add(arguments.begin(), arguments.end());
  }

  void ReadCallback() {
    const std::string url = EchoedText("callback_url");
    if (IsBlankText(url)) return;
    const absl::Status allowed = rules_.callback_hosts.Check(url);
    if (!allowed.ok()) return Refuse("callback_url", allowed.message());
    read_.callback_url = url;
  }

  static int64_t Kibibytes(double count) { return static_cast<int64_t>(count) << 10; }

  // Without `least`, it must be above 0. After an error, the result is the default.
  double Limit(std::string_view name, std::optional<int> least) {
    const bool is_decimal = rules_.config.values().at(name).is_double();
    const auto show = [&](double number) {
      return is_decimal ? ToDecimalText(number) : absl::StrCat(static_cast<int64_t>(number));
    };
    const double usual = rules_.config.Number(name);
    const double most = rules_.config.Number(absl::StrCat("max_", name));
    const std::optional<double> given =
        IsBlankText(Text(name).value_or("")) ? usual : NumberIn(FieldOf(fields_, name));
    if (!given) {
      Refuse(name, "is not a number");
    } else if (least ? *given < *least : *given < 1) {
      Refuse(name, least ? absl::StrCat("must be greater than or equal to ", *least)
                         : "must be greater than 0");
    } else if (*given > most) {
      Refuse(name, "must be less than or equal to " + show(most));
    } else {
      echoed_[name] =
          is_decimal ? json::value(show(*given)) : json::value(static_cast<int64_t>(*given));
      return *given;
    }
    return usual;
  }

  bool Flag(std::string_view name) {
    constexpr auto kFalse = std::to_array<std::string_view>({"false", "f", "0", "off"});
    const std::string text = absl::AsciiStrToLower(Text(name).value_or(""));
    const bool is_on = text.empty() ? FieldOf(rules_.config.values(), name) == true
                                    : std::ranges::count(kFalse, text) == 0;
    echoed_[name] = is_on;
    return is_on;
  }

  std::vector<std::string> Words(std::string_view name) {
    const std::string line = EchoedText(name);
    if (std::ssize(line) - std::ranges::count_if(line, ContinuesCharacter) > kMaxOptionCharacters) {
      Refuse(name, absl::StrCat("is too long (maximum is ", kMaxOptionCharacters, " characters)"));
      return {};
    }
    absl::StatusOr<std::vector<std::string>> words = SplitCommand(line);
    if (!words.ok()) Refuse(name, words.status().message());
    return std::move(words).value_or(std::vector<std::string>());
  }

  std::string EchoedText(std::string_view name) {
    const std::optional<std::string> text = Text(name);
    if (!text) return "";
    if (ToValidUtf8(*text) == *text) return std::string(echoed_[name].emplace_string() = *text);
    Refuse(name, "is not UTF-8");
    return "";
  }

  std::optional<std::string> Bytes(std::string_view name, bool is_base64) {
    std::optional<std::string> text = Text(name);
    if (!text || !is_base64) return text;
    std::string bytes;
    if (absl::Base64Unescape(*text, &bytes)) return bytes;
    Refuse(name, "is not valid Base64");
    return std::nullopt;
  }

  // A number or a truth value counts as its text.
  std::optional<std::string> Text(std::string_view name) {
    const json::value& value = FieldOf(fields_, name);
    if (value.is_null()) return std::nullopt;
    if (value.is_string()) return std::string(value.get_string());
    if (value.is_double()) return ToDecimalText(value.get_double());
    if (value.is_primitive()) return json::serialize(value);
    // Judge0 drops it, and would then accept any output for a list of expected ones.
    Refuse(name, "must not be a list or an object");
    return std::nullopt;
  }

  void Refuse(std::string_view name, std::string_view message) {
    json::value& messages = read_.errors[name];
    if (messages.is_null()) messages.emplace_array();
    messages.get_array().emplace_back(ToValidUtf8(message));
  }

  const json::object& fields_;
  const bool is_base64_;
  const Judge0Rules& rules_;
  Judge0Request read_;
  v1::Run& run_ = *read_.request.mutable_run();
  v1::RunOptions& options_ = *run_.mutable_options();
  json::object echoed_;
  // Both are null if the language is refused.
  const Judge0Language* language_ = nullptr;
  const Definition* definition_ = nullptr;
};

}  // namespace

Judge0Request ReadJudge0Request(const json::object& fields, bool is_base64,
                                const Judge0Rules& rules) {
  return Judge0Reader(fields, is_base64, rules).Read();
}

std::string ToBase64Lines(std::string_view bytes) {
  if (bytes.empty()) return "";
  return absl::StrJoin(absl::StrSplit(absl::Base64Escape(bytes), absl::ByLength(60)), "\n") + "\n";
}

std::string ToDecimalText(double number) {
  std::string text = absl::StrFormat("%.15g", number);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

}  // namespace assay
