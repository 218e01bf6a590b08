#include "server/http/sandbox_fusion.h"

#include <algorithm>
#include <array>
#include <map>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "server/http/http_call.h"
#include "server/http/json.h"
#include "server/judging/run_request.h"
#include "server/text/decode.h"
#include "server/text/escape.h"
#include "server/wire/time.h"

namespace assay {
namespace {

struct FusionLanguage {
  std::string_view name;
  // Ours. An operator may define those that are not built in. Empty if there is none.
  std::string_view id;
  // Whether SandboxFusion compiles it in a step of its own.
  bool is_compiled = false;
  // They turn assertions on where SandboxFusion has them on, since scores rest on them.
  std::string_view compiler_argument;
  std::string_view runtime_argument;
};

constexpr auto kFusionLanguages = std::to_array<FusionLanguage>({
    {"python", "python"},
    {"cpp", "cpp17", true},
    {"go", "go", true},
    {"java", "java", true, "", "-ea"},
    {"rust", "rust", true},
    {"scala", "scala", true},
    {"csharp", "csharp", false, "-define:DEBUG;TRACE"},
    {"nodejs", "node"},
    {"typescript", "typescript"},
    {"php", "php"},
    {"bash", "bash"},
    {"lua", "lua"},
    {"R", "r"},
    {"perl", "perl"},
    {"ruby", "ruby"},
    {"julia", "julia"},
    {"racket", "racket"},
    {"swift", "swift", true},
    {"pytest", "pytest"},
    {"go_test"},
    {"junit"},
    {"jest"},
    {"D_ut"},
    {"kotlin_script"},
    {"sql"},
    {"verilog"},
    {"lean"},
    {"cuda"},
    {"python_gpu"},
});

// Turns the body into a request. It gathers the errors in the form that FastAPI gives them.
class FusionReader {
 public:
  explicit FusionReader(const json::object& body) : body_(body) {}

  const json::array& errors() const { return errors_; }

  // Null after an error.
  const FusionLanguage* ReadLanguage() {
    const std::string_view name = Text("language", /*is_required=*/true);
    const auto* const found = std::ranges::find(kFusionLanguages, name, &FusionLanguage::name);
    if (found != kFusionLanguages.end()) return found;
    if (FieldOf(body_, "language").is_string()) {
      Refuse("language", "literal_error", Quote(name) + " is not one of SandboxFusion's languages");
    }
    return nullptr;
  }

  void ReadRun(v1::RunProgramRequest& run) {
    run.mutable_program()->set_source(Text("code", /*is_required=*/true));
    run.set_input(Text("stdin", /*is_required=*/false));
    v1::RunOptions& options = *run.mutable_options();
    options.set_plain(true);
    options.set_processes(128);
    *options.mutable_compile_time() = ToProto(absl::Seconds(Number("compile_timeout", 10)));
    *options.mutable_wall_time() = ToProto(absl::Seconds(Number("run_timeout", 10)));
    v1::Limits& limits = *run.mutable_limits();
    *limits.mutable_cpu_time() = options.wall_time();
    const auto mib = static_cast<int64_t>(Number("memory_limit_MB", -1));
    limits.set_memory_bytes((mib > 0 ? mib : 1024) * kMiB);
    limits.set_output_bytes(kMaxRunOutputBytes);
    ReadFiles(run);
  }

  // From each path to its spelling in the request.
  std::map<std::string, std::string> ReadFetchedFiles() {
    std::map<std::string, std::string> names;
    const json::value& list = FieldOf(body_, "fetch_files");
    if (list.is_array() && std::ranges::all_of(list.get_array(), &json::value::is_string)) {
      for (const json::value& entry : list.get_array()) {
        const std::string_view name = entry.get_string();
        // Each spelling would be another copy in the reply.
        if (names.try_emplace(NormalPath("fetch_files", name), name).first->second == name)
          continue;
        Refuse("fetch_files", "value_error", Quote(name) + " is there in two spellings");
        break;
      }
    } else if (!list.is_null()) {
      Refuse("fetch_files", "list_type", "it must be a list of strings");
    }
    return names;
  }

 private:
  void ReadFiles(v1::RunProgramRequest& run) {
    const json::value& files = FieldOf(body_, "files");
    if (files.is_null()) return;
    if (!files.is_object()) return Refuse("files", "dict_type", "it must be an object");
    for (const auto& [name, content] : files.get_object()) {
      // SandboxFusion's own data sets have such placeholders.
      if (content.is_null() || absl::StrContains(name, "IGNORE_THIS_FILE")) continue;
      std::string& bytes = (*run.mutable_files())[NormalPath("files", name)];
      if (content.is_string() && absl::Base64Unescape(content.get_string(), &bytes)) continue;
      return Refuse("files", "value_error", Quote(name) + " is not a string in Base64");
    }
  }

  // A path may start with "./".
  std::string NormalPath(std::string_view field, std::string_view path) {
    if (path.size() <= kMaxPlainPathBytes) return Path(path).lexically_normal();
    Refuse(field, "value_error",
           absl::StrCat("a path has more than ", kMaxPlainPathBytes, " bytes"));
    return "";
  }

  std::string_view Text(std::string_view name, bool is_required) {
    const json::value& value = FieldOf(body_, name);
    if (value.is_string()) return value.get_string();
    if (!value.is_null()) Refuse(name, "string_type", "it must be a string");
    if (value.is_null() && is_required) Refuse(name, "missing", "Field required");
    return "";
  }

  double Number(std::string_view name, double usual) {
    const json::value& value = FieldOf(body_, name);
    const std::optional<double> number = value.is_null() ? usual : NumberIn(value);
    if (!number) Refuse(name, "float_type", "it must be a number");
    // So that it converts. The API refuses far less.
    return std::clamp(number.value_or(usual), -1e9, 1e9);
  }

  void Refuse(std::string_view name, std::string_view type, std::string_view message) {
    errors_.push_back({{"type", type}, {"loc", json::array{"body", name}}, {"msg", message}});
  }

  const json::object& body_;
  json::array errors_;
};

void SetProgram(const FusionLanguage& language, v1::RunProgramRequest& run) {
  v1::Program& program = *run.mutable_program();
  program.set_language(language.id);
  program.set_file_name("tmpcode");  // Unlike main, none of `files` is likely to have it.
  if (program.source().empty()) program.set_source("\n");
  const std::string_view start = absl::StripLeadingAsciiWhitespace(program.source());
  if (language.name == "php") {
    program.set_source(absl::StrCat(start.starts_with("<?php") ? "" : "<?php\n", start));
  }
  v1::RunOptions& options = *run.mutable_options();
  if (!language.compiler_argument.empty())
    options.add_compiler_arguments(language.compiler_argument);
  if (!language.runtime_argument.empty()) options.add_runtime_arguments(language.runtime_argument);
}

// `return_code` is empty if the command ran out of time.
json::value CommandResult(absl::Duration time, std::optional<int> return_code,
                          std::string_view output, std::string_view errors) {
  return {{"status", return_code ? "Finished" : "TimeLimitExceeded"},
          {"execution_time", absl::ToDoubleSeconds(time)},
          {"return_code", return_code ? json::value(*return_code) : nullptr},
          {"stdout", ToValidUtf8(output)},
          {"stderr", ToValidUtf8(errors)}};
}

json::value CompileResultOf(const v1::RunProgramResponse& run) {
  const v1::Compilation& compilation = run.compilation();
  std::optional<int> code = run.verdict() == v1::VERDICT_COMPILE_ERROR ? 1 : 0;
  if (compilation.timed_out()) code.reset();
  return CommandResult(FromProto(compilation.wall_time()), code, "", compilation.output());
}

json::value RunResultOf(const v1::RunProgramResponse& run) {
  const v1::Execution& execution = run.execution();
  std::optional<int> code = execution.has_signal() ? -execution.signal() : execution.exit_code();
  if (run.verdict() == v1::VERDICT_TIME_LIMIT_EXCEEDED) code.reset();
  return CommandResult(FromProto(execution.wall_time()), code, run.output(), run.errors());
}

json::object FusionReply(std::string_view status, std::string_view message) {
  return {{"status", status},      {"message", message},           {"compile_result", nullptr},
          {"run_result", nullptr}, {"executor_pod_name", nullptr}, {"files", json::object()}};
}

class FusionCall final : public HttpCall {
 public:
  FusionCall(ExchangePtr exchange, const LanguageDefinitions& languages)
      : HttpCall(std::move(exchange)), languages_(languages) {}

  absl::StatusOr<bool> Receive(Message& message) override {
    auto& run = google::protobuf::DownCastMessage<v1::RunProgramRequest>(message);
    ASSIGN_OR_RETURN(const json::object body, ParseJsonObject(TakeBody()));
    FusionReader reader(body);
    reader.ReadRun(run);
    language_ = reader.ReadLanguage();
    fetched_ = reader.ReadFetchedFiles();
    if (!reader.errors().empty()) {
      const HttpResponse refusal = JsonResponse({{"detail", reader.errors()}}, 422);
      SetResponse(refusal);
      return absl::InvalidArgumentError(refusal.body);
    }
    if (!languages_.by_id().contains(std::string(language_->id))) {
      return absl::FailedPreconditionError(
          absl::StrCat("this server does not offer ", language_->name));
    }
    SetProgram(*language_, run);
    for (const auto& [path, spelling] : fetched_) run.mutable_options()->add_returned_files(path);
    return true;
  }

  void Send(const Message& message) override {
    const auto& run = google::protobuf::DownCastMessage<v1::RunProgramResponse>(message);
    // The other results cannot show these two.
    const bool needs_reason = run.verdict() == v1::VERDICT_MEMORY_LIMIT_EXCEEDED ||
                              run.verdict() == v1::VERDICT_OUTPUT_LIMIT_EXCEEDED;
    json::object reply =
        FusionReply(run.verdict() == v1::VERDICT_UNSPECIFIED ? "Success" : "Failed",
                    needs_reason ? run.reason() : "");
    if (run.has_execution()) reply["run_result"] = RunResultOf(run);
    if (language_->is_compiled || !run.has_execution()) {
      reply[language_->is_compiled ? "compile_result" : "run_result"] = CompileResultOf(run);
    }
    for (const auto& [path, bytes] : run.files()) {
      reply["files"].get_object()[fetched_[path]] = absl::Base64Escape(bytes);
    }
    SetResponse(JsonResponse(reply));
  }

 private:
  HttpResponse ResponseTo(const absl::Status& error) const override {
    if (absl::IsInvalidArgument(error)) {
      const json::value detail = {
          {"type", "value_error"}, {"loc", json::array{"body"}}, {"msg", error.message()}};
      return JsonResponse({{"detail", json::array{detail}}}, 422);
    }
    if (absl::IsFailedPrecondition(error) || absl::IsInternal(error) || absl::IsAborted(error)) {
      return JsonResponse(FusionReply("SandboxError", error.message()));
    }
    return JsonResponse({{"detail", error.message()}},
                        absl::IsCancelled(error) ? 503 : HttpCodeOf(error));
  }

  const LanguageDefinitions& languages_;
  const FusionLanguage* language_ = nullptr;
  std::map<std::string, std::string> fetched_;
};

}  // namespace

bool ServeSandboxFusion(Api& api, const ExchangePtr& exchange) {
  const HttpRequest& request = exchange->request();
  if (request.verb != "POST" || request.path != "/run_code") return false;
  const auto run_program = std::ranges::find(api.methods(), "RunProgram", &Api::Method::name);
  (new FusionCall(exchange, api.parts().host.languages))->Start(api, *run_program);
  return true;
}

}  // namespace assay
