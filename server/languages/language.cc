#include "server/languages/language.h"

#include <algorithm>
#include <csignal>
#include <tuple>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "re2/re2.h"
#include "server/languages/built_tree.h"
#include "server/languages/compile_error.h"
#include "server/languages/java_source.h"
#include "server/languages/repair.h"
#include "server/os/temp_folder.h"
#include "server/os/tree.h"
#include "server/text/escape.h"
#include "server/text/sha256.h"
#include "server/wire/time.h"

namespace assay {
namespace {

constexpr size_t kShownOutputBytes = 16 << 10;
constexpr absl::Duration kPrecompilePause = absl::Minutes(10);

std::string_view FirstLine(std::string_view text) { return text.substr(0, text.find('\n')); }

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

std::string CacheKey(std::string_view fingerprint, const RunSpec& spec, const Files& files) {
  Sha256 key;
  key.AddField(fingerprint);
  for (const std::vector<std::string>* words : {&spec.arguments, &spec.environment}) {
    key.AddField(absl::StrCat(words->size()));
    for (const std::string& word : *words) key.AddField(word);
  }
  for (const auto& [name, text] : files) key.AddField(name).AddField(text);
  return key.Finish();
}

// The class that a Java program starts from. Empty if it surely has none.
std::string MainClassOf(const Sources& sources, const v1::LanguageDefinition& language) {
  std::string main_class;
  std::tuple<JavaMain, bool, bool> best;
  for (const auto& [name, text] : sources.files) {
    if (std::ranges::count(language.extensions(), Path(name).extension().native()) == 0) continue;
    const JavaNames names = FindJavaNames(text);
    const std::tuple rank(names.main, name == sources.main, names.main_class == "Main");
    if (names.main != JavaMain::kNone && rank > best) {
      best = rank;
      main_class = names.main_class;
    } else if (main_class.empty() && absl::StrContains(text, "\\u00")) {
      main_class = "Main";  // Unicode escapes can hide a main from the scanner.
    }
  }
  return main_class;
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

  ASSIGN_OR_RETURN(
      const Build build,
      Compile({.files = {{"main" + definition_.data.extensions(0), definition_.data.self_test()}}},
              stop));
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
    return CompileAs(
        kSubmittedEntry,
        {.files = {{"main" + definition_.data.extensions(0), text}}, .defines = defines}, stop);
  };
  const std::string clean = CleanSource(source);
  std::string notes = EncodingNote(source);
  ASSIGN_OR_RETURN(Build build, compile(clean));
  if (const std::string plain = build.executable ? clean : WithPlainSpaces(clean); plain != clean) {
    ASSIGN_OR_RETURN(build, compile(plain));
    notes += "note: no-break and zero-width spaces were made plain\n";
  }
  build.compilation.mutable_output()->insert(0, notes);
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
  for (const auto& [name, text] : sources.files) {
    if (std::ranges::count(definition_.data.extensions(), Path(name).extension().native()) == 0) {
      continue;
    }
    paths.push_back("/program/" + name);
    if (main.empty()) main = name;
  }
  if (paths.empty()) return absl::InvalidArgumentError("there is no source file for " + id_);
  placeholders["{main}"] = {"/program/" + main};
  placeholders["{class}"] = {is_java ? MainClassOf(sources, definition_.data) : "Main"};
  placeholders["{defines}"] = DefineArguments(definition_.data, sources.defines);
  placeholders["{standard}"] = StandardArguments(definition_.data, sources.standard);
  return placeholders;
}

absl::StatusOr<RunResult> Language::RunTool(RunSpec spec, const Path& folder,
                                            const StopToken& stop) const {
  const auto copy = definition_.data.builds_itself() ? CopyBuiltTree : CopyTree;
  spec.inspect_scratch = [&](const Path& scratch, RunResult& result) {
    if (!result.succeeded()) return absl::OkStatus();
    absl::Status copied = copy(scratch, folder, spec.limits.scratch_bytes);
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
  if (shared.command().empty() || std::ranges::none_of(sources.files, triggers)) return nullptr;
  Placeholders placeholders = ToolPlaceholders();
  placeholders["{standard}"] = StandardArguments(definition_.data, sources.standard);
  const RunSpec spec = {.arguments = Expand(shared.command(), placeholders),
                        .environment = EnvironmentOf(definition_),
                        .limits = kCompileLimits};
  const std::string key = CacheKey(fingerprint_, spec, {});
  if (const absl::MutexLock lock(pause_mutex_); absl::Now() < precompile_after_[key]) {
    return nullptr;
  }
  const auto fill = [&](const Path& folder) {
    ASSIGN_OR_RETURN(const RunResult run, RunTool(spec, folder, stop));
    if (run.succeeded()) return absl::OkStatus();
    return absl::InternalError(
        absl::StrCat("cannot precompile ", shared.trigger(), ": ",
                     CompileErrorReason(definition_.data, run, spec.limits)));
  };
  absl::StatusOr<FolderCache::Handle> made = cache_.Get(key, fill, stop);
  if (made.ok() || absl::IsCancelled(made.status()) || absl::IsAborted(made.status())) return made;
  // Compiling goes on without the header, which only saves time. It is far larger than a program,
  // so a nearly full disk may refuse it and still take programs.
  const absl::MutexLock lock(pause_mutex_);
  precompile_after_[key] = absl::Now() + kPrecompilePause;
  return nullptr;
}

absl::Status Language::Fill(const Path& folder, const Sources& sources, RunSpec spec, Build& build,
                            const StopToken& stop) const {
  const Path program = folder / "program";
  const bool replaces_source = definition_.data.builds_itself() && !spec.arguments.empty();
  const Path source = replaces_source ? folder / "source" : program;
  RETURN_IF_ERROR(MakeFolder(program));
  RETURN_IF_ERROR(WriteSources(sources.files, source));
  if (spec.arguments.empty()) return WriteFile(folder / "output", "");

  ASSIGN_OR_RETURN(const FolderCache::Handle shared, Precompile(sources, stop));
  spec.program_folder = source;
  if (shared) spec.shared_folder = shared->path;
  spec.files_are_intact = [&] {
    const auto is_there = [&](const auto& file) { return IsFile(source / file.first); };
    return std::ranges::all_of(sources.files, is_there) && (!shared || shared->IsIntact());
  };
  ASSIGN_OR_RETURN(const RunResult run, RunTool(std::move(spec), program, stop));
  if (replaces_source) TempFolder::RemoveTree(source);
  build.compilation.set_output(PrintableLines(run.errors + run.output, kShownOutputBytes));
  if (run.succeeded()) return WriteFile(folder / "output", build.compilation.output());
  build.reason = CompileErrorReason(definition_.data, run, compile_limits_);
  return absl::UnknownError("a compile error is not kept");
}

bool Language::MayBeSubmitted(const Path& entry) {
  const std::string name = entry.filename();
  if (name.starts_with(kSubmittedEntry)) return true;
  // Release 1.0 does not tell the two kinds apart.
  return !name.starts_with(kJuryEntry) &&
         (IsFolder(entry / "program") || IsFolder(entry / "content/program"));
}

absl::StatusOr<Build> Language::CompileAs(std::string_view kind, Sources sources,
                                          const StopToken& stop) const {
  const absl::Time start = absl::Now();
  ASSIGN_OR_RETURN(Placeholders placeholders, PrepareSources(sources));
  sources.files.merge(sources.resources);
  const RunSpec spec = {.arguments = Expand(definition_.data.compile(), placeholders),
                        .environment = EnvironmentOf(definition_, sources.defines),
                        .limits = compile_limits_};
  Build build;
  const auto fill = [&](const Path& folder) { return Fill(folder, sources, spec, build, stop); };
  const absl::StatusOr<FolderCache::Handle> entry =
      cache_.Get(absl::StrCat(kind, CacheKey(fingerprint_, spec, sources.files)), fill, stop);
  build.compilation.set_compiler(version_);
  *build.compilation.mutable_wall_time() = ToProto(absl::Now() - start);
  if (!build.reason.empty() && absl::IsUnknown(entry.status())) return build;

  RETURN_IF_ERROR(BlameHost("cannot compile", entry.status()));
  build.compilation.set_cached((*entry)->was_cached);
  ASSIGN_OR_RETURN(*build.compilation.mutable_output(),
                   BlameHost("cannot compile", ReadFile((*entry)->path / "output", kMiB)));
  // javac has no complaint about that.
  if (placeholders["{class}"][0].empty()) {
    build.reason = "no class has the method public static void main(String[])";
    return build;
  }
  build.executable.emplace(definition_, std::move(placeholders), spec.environment, *entry);
  return build;
}

}  // namespace assay
