#include "server/languages/language.h"

#include <algorithm>
#include <csignal>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "re2/re2.h"
#include "server/languages/java_source.h"
#include "server/languages/repair.h"
#include "server/os/tree.h"
#include "server/text/escape.h"
#include "server/text/sha256.h"
#include "server/wire/time.h"

namespace assay {
namespace {

constexpr size_t kShownOutputBytes = 16 << 10;
constexpr absl::Duration kPrecompilePause = absl::Minutes(10);

std::string_view FirstLine(std::string_view text) { return text.substr(0, text.find('\n')); }

// The first error in a compiler's output, or else how the compiler ended.
std::string Summary(const RunResult& run, const RunLimits& limits) {
  if (run.exceeded == Limit::kNone) {
    for (const std::string_view line : absl::StrSplit(run.errors, '\n')) {
      if (absl::StrContainsIgnoreCase(line, "error:") || line.starts_with("error[")) {
        return Printable(absl::StripPrefix(line, "/program/"), 300);
      }
    }
  }
  return "the compiler " + DescribeEnding(run, limits);
}

// Compilers clear up after themselves, so the sandbox may not see that they ran out of room.
void NoticeFullDisk(RunResult& run) {
  if (run.wait_status == 0 || run.exceeded != Limit::kNone) return;
  for (const char* sign : {"No space left on device", "File size limit exceeded"}) {
    if (absl::StrContains(run.errors, sign)) run.exceeded = Limit::kScratch;
  }
}

// Whether an operator, or a host that is short of memory, killed the compiler. If only a child of
// the compiler's driver was killed, the driver reports that on stderr.
bool WasCompilerKilled(const RunResult& run) {
  if (run.wait_status == 0 || run.exceeded != Limit::kNone) return false;
  // A shell and the JVM exit with 128 plus the signal.
  const int signal =
      WIFSIGNALED(run.wait_status) ? WTERMSIG(run.wait_status) : run.exit_code() - 128;
  // A source can put any words into a diagnostic, but not at its end or in place of its location.
  static const LazyRE2 kReport = {
      R"((?m)^[\w+.-]+: fatal error: ((Killed|Terminated) signal terminated program)"
      R"(|\w+ terminated with signal (9|15)) .*\ncompilation terminated\.\n\z)"
      R"(|^error: linking with .* failed: signal: (9|15) .*\n  \|\n  = note: )",
      RE2::Latin1};
  return signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP ||
         RE2::PartialMatch(run.errors, *kReport);
}

absl::Status WriteSources(const Files& files, const Path& folder) {
  for (const auto& [name, text] : files) {
    RETURN_IF_ERROR(MakeFolder((folder / name).parent_path()));
    RETURN_IF_ERROR(WriteFile(folder / name, text));
  }
  return ShareTree(folder);
}

}  // namespace

Placeholders Language::ToolPlaceholders() const {
  return {{"{tool}", {*definition_.tool}},
          {"{prefix}", {definition_.tool->parent_path().parent_path()}}};
}

absl::Status Language::SelfTest(const StopToken& stop) {
  const absl::MutexLock lock(mutex_);
  if (passed_) return absl::OkStatus();
  const auto failed = [](std::string_view what, std::string_view said) {
    return absl::FailedPreconditionError(
        absl::StrCat("it failed its self-test: ", what, ": ", Printable(said, 300)));
  };
  const RunSpec version_spec = {.arguments = Expand(definition_.data.version(), ToolPlaceholders()),
                                .environment = EnvironmentOf(definition_),
                                .limits = kCompileLimits};
  ASSIGN_OR_RETURN(const RunResult version_run, runner_.Run(version_spec, {}, stop));
  const std::string said = version_run.output + version_run.errors;
  if (!version_run.succeeded())
    return failed("asking its version " + DescribeEnding(version_run, version_spec.limits), said);
  version_ = Printable(FirstLine(said), 200);
  fingerprint_ = Sha256()
                     .AddField(definition_.data.SerializeAsString())
                     .AddField(FileStamp(*definition_.tool))
                     .AddField(said)
                     .Finish();

  passed_ = definition_.data.jury_only();
  if (passed_) return absl::OkStatus();

  ASSIGN_OR_RETURN(const Build build, CompileSubmitted(definition_.data.self_test(), {}, stop));
  if (!build.executable) return failed(build.reason, build.compilation.output());
  const RunSpec spec =
      build.executable->Spec({.cpu_time = absl::Seconds(10), .wall_time = absl::Seconds(20)});
  ASSIGN_OR_RETURN(const RunResult run, runner_.Run(spec, Content::Borrow("20 22\n"), stop));
  if (!run.succeeded())
    return failed("the program " + DescribeEnding(run, spec.limits), run.errors);
  if (absl::StripAsciiWhitespace(run.output) != "42") return failed("20 + 22 gave", run.output);
  passed_ = true;
  return absl::OkStatus();
}

absl::StatusOr<Build> Language::CompileSubmitted(std::string_view source,
                                                 const std::vector<std::string>& defines,
                                                 const StopToken& stop) const {
  const auto compile = [&](const std::string& text) {
    return Compile({.files = {{"main" + definition_.data.extensions(0), text}}, .defines = defines},
                   stop);
  };
  const std::string clean = CleanSource(source);
  ASSIGN_OR_RETURN(Build build, compile(clean));
  if (build.executable) return build;
  const std::string plain = WithPlainSpaces(clean);
  if (plain == clean) return build;
  ASSIGN_OR_RETURN(build, compile(plain));
  build.compilation.mutable_output()->insert(
      0, "note: no-break and zero-width spaces were made plain\n");
  return build;
}

// Finds what the commands need to know of the sources. A lone Java file gets its proper name.
absl::StatusOr<Placeholders> Language::PrepareSources(Sources& sources) const {
  const bool is_java = definition_.data.entry() == v1::LanguageDefinition::ENTRY_JAVA_CLASS;
  if (is_java && sources.files.size() == 1) {
    std::string text = std::move(sources.files.begin()->second);
    sources.main = FindJavaNames(text).file + ".java";
    sources.files = {{sources.main, std::move(text)}};
  }
  Placeholders placeholders = ToolPlaceholders();
  std::vector<std::string>& paths = placeholders["{sources}"];
  std::string main = sources.main;
  std::string main_class = "Main";
  for (const auto& [name, text] : sources.files) {
    if (std::ranges::count(definition_.data.extensions(), Path(name).extension().native()) == 0) {
      continue;
    }
    paths.push_back("/program/" + name);
    if (main.empty()) main = name;
    if (!is_java) continue;
    const std::string found = FindJavaNames(text).main_class;
    if (!found.empty() && (main_class == "Main" || name == sources.main)) main_class = found;
  }
  if (paths.empty()) return absl::InvalidArgumentError("there is no source file for " + id_);
  placeholders["{main}"] = {"/program/" + main};
  placeholders["{class}"] = {main_class};
  std::vector<std::string>& flags = placeholders["{defines}"];
  for (const std::string& name : sources.defines) flags.push_back("-D" + name);
  return placeholders;
}

absl::StatusOr<RunResult> Language::RunTool(RunSpec spec, const Path& folder,
                                            const StopToken& stop) const {
  spec.environment = EnvironmentOf(definition_);
  spec.inspect_scratch = [&](const Path& scratch, RunResult& result) {
    if (!result.succeeded()) return absl::OkStatus();
    absl::Status copied = CopyTree(scratch, folder, spec.limits.scratch_bytes);
    if (!absl::IsOutOfRange(copied)) return copied;
    result.exceeded = Limit::kScratch;  // Files with holes take more room once copied.
    return absl::OkStatus();
  };
  ASSIGN_OR_RETURN(RunResult run, runner_.Run(spec, {}, stop));
  if (WasCompilerKilled(run)) return absl::AbortedError("the compiler was killed from outside");
  NoticeFullDisk(run);
  RETURN_IF_ERROR(ShareTree(folder));
  return run;
}

absl::StatusOr<FolderCache::Handle> Language::Precompile(const Sources& sources,
                                                         const StopToken& stop) const {
  const v1::LanguageDefinition::Precompiled& shared = definition_.data.precompiled();
  const auto triggers = [&](const auto& file) {
    return absl::StrContains(file.second, shared.trigger());
  };
  if (shared.command().empty() || std::ranges::none_of(sources.files, triggers) ||
      absl::GetCurrentTimeNanos() < precompile_after_ns_) {
    return nullptr;
  }
  const auto fill = [&](const Path& folder) {
    const RunSpec spec = {.arguments = Expand(shared.command(), ToolPlaceholders()),
                          .limits = kCompileLimits};
    ASSIGN_OR_RETURN(const RunResult run, RunTool(spec, folder, stop));
    if (run.succeeded()) return absl::OkStatus();
    return absl::InternalError(
        absl::StrCat("cannot precompile ", shared.trigger(), ": ", Summary(run, spec.limits)));
  };
  absl::StatusOr<FolderCache::Handle> made = cache_.Get(fingerprint_, fill, stop);
  if (made.ok() || absl::IsCancelled(made.status()) || absl::IsAborted(made.status())) return made;
  // Compiling goes on without the header, which only saves time. It is far larger than a program,
  // so a nearly full disk may refuse it and still take programs.
  precompile_after_ns_ = absl::ToUnixNanos(absl::Now() + kPrecompilePause);
  return nullptr;
}

absl::StatusOr<Build> Language::Compile(Sources sources, const StopToken& stop) const {
  const absl::Time start = absl::Now();
  ASSIGN_OR_RETURN(Placeholders placeholders, PrepareSources(sources));
  const std::vector<std::string> command = Expand(definition_.data.compile(), placeholders);
  Sha256 key;
  key.AddField(fingerprint_).AddField(absl::StrCat(command.size()));
  for (const std::string& argument : command) key.AddField(argument);
  for (const auto& [name, text] : sources.files) key.AddField(name).AddField(text);

  Build build;
  const auto fill = [&](const Path& folder) {
    const Path program = folder / "program";
    RETURN_IF_ERROR(WriteSources(sources.files, program));
    if (command.empty()) return WriteFile(folder / "output", "");
    ASSIGN_OR_RETURN(const FolderCache::Handle shared, Precompile(sources, stop));
    const auto is_intact = [&] {
      const auto is_there = [&](const auto& file) { return IsFile(program / file.first); };
      return std::ranges::all_of(sources.files, is_there) && (!shared || shared->IsIntact());
    };
    ASSIGN_OR_RETURN(const RunResult run, RunTool({.arguments = command,
                                                   .program_folder = program,
                                                   .shared_folder = shared ? shared->path : "",
                                                   .limits = compile_limits_,
                                                   .files_are_intact = is_intact},
                                                  program, stop));
    build.compilation.set_output(PrintableLines(run.errors + run.output, kShownOutputBytes));
    if (run.succeeded()) return WriteFile(folder / "output", build.compilation.output());
    build.reason = Summary(run, compile_limits_);
    return absl::UnknownError("a compile error is not kept");
  };
  const absl::StatusOr<FolderCache::Handle> entry = cache_.Get(key.Finish(), fill, stop);
  build.compilation.set_compiler(version_);
  *build.compilation.mutable_wall_time() = ToProto(absl::Now() - start);
  if (!build.reason.empty() && absl::IsUnknown(entry.status())) return build;

  RETURN_IF_ERROR(BlameHost("cannot compile", entry.status()));
  build.compilation.set_cached((*entry)->was_cached);
  ASSIGN_OR_RETURN(*build.compilation.mutable_output(),
                   BlameHost("cannot compile", ReadFile((*entry)->path / "output", kMiB)));
  build.executable.emplace(definition_, std::move(placeholders), *entry);
  return build;
}

}  // namespace assay
