#include "server/languages/language.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "server/languages/built_tree.h"
#include "server/languages/command.h"
#include "server/languages/compile_error.h"
#include "server/languages/entry_point.h"
#include "server/languages/java_source.h"
#include "server/languages/repair.h"
#include "server/languages/run_tool.h"
#include "server/languages/submitted.h"
#include "server/os/temp_folder.h"
#include "server/os/tree.h"
#include "server/text/escape.h"
#include "server/text/sha256.h"
#include "server/wire/serialise.h"
#include "server/wire/time.h"

namespace assay {
namespace {

constexpr size_t kShownOutputBytes = 16 << 10;
// How the keys of cache entries start.
constexpr std::string_view kJuryEntry = "jury-";
constexpr std::string_view kSubmittedEntry = "submitted-";

absl::Status SelfTestError(std::string_view what, std::string_view said) {
  return HostSetupError(
      absl::StrCat("it failed its self-test: ", what, ": ", Printable(said, 300)));
}

absl::Status WriteSources(const Files& files, const Path& folder) {
  for (const auto& [name, text] : files) {
    RETURN_IF_ERROR(MakeFolder((folder / name).parent_path()));
    RETURN_IF_ERROR(WriteFile(folder / name, text));
  }
  return ShareTree(folder);
}

void RemoveSecretSources(const Sources& sources, const Definition& language, const Path& folder) {
  if (RunsFromSource(language)) return;
  for (const std::string& name : sources.secrets) {
    if (IsSourceOrHeader(name, language)) TempFolder::RemoveTree(folder / name);
  }
}

// Such a script starts from the working folder, where it can import what lies or is made there.
bool IsPlainScript(const Sources& sources, const Definition& language) {
  return sources.options.plain() && sources.files.size() == 1 && IsInterpreted(language);
}

// A source goes before a file of its name, and before one that would be its folder or lie in it.
void DropResourcesInTheWay(Sources& sources) {
  std::erase_if(sources.resources, [&](const auto& resource) {
    const std::string own = resource.first + "/";
    return std::ranges::any_of(sources.files, [&](const auto& file) {
      const std::string other = file.first + "/";
      return own.starts_with(other) || other.starts_with(own);
    });
  });
}

}  // namespace

Language::Identity Language::identity() const {
  const absl::MutexLock lock(mutex_);
  return identity_;
}

absl::Status Language::failure() const {
  const absl::MutexLock lock(mutex_);
  return failure_;
}

absl::StatusOr<std::string> Language::AskVersion(const StopToken& stop) const {
  const RunSpec spec = CommandSpec(definition_, definition_.data.version(),
                                   ToolPlaceholders(definition_), kCompileLimits);
  const auto ask = [&]() -> absl::StatusOr<std::string> {
    ASSIGN_OR_RETURN(const RunResult run, runner_.Run(spec, {}, stop));
    if (run.succeeded()) return run.output + run.errors;
    return SelfTestError("asking its version " + DescribeEnding(run, spec.limits),
                         run.output + run.errors);
  };
  // The host's tool may be a script for others that change. A pinned toolchain never changes.
  if (definition_.toolchain->pinned_folder.empty()) return ask();
  const std::string key = "version-" + CacheKey(definition_.toolchain->stamp, spec, {});
  ASSIGN_OR_RETURN(const Content said, cache_.GetText(key, ask, stop));
  return said.Read(2 * kCompileLimits.output_bytes);
}

absl::Status Language::Identify(const StopToken& stop) {
  if (!identity().fingerprint.empty()) return absl::OkStatus();
  const absl::StatusOr<std::string> said = AskVersion(stop);
  const absl::MutexLock lock(mutex_);
  if (IsFault(Fault::kHostSetup, said.status())) failure_ = said.status();
  RETURN_IF_ERROR(said.status());
  const std::string toolchain_hash =
      Sha256().AddField(definition_.toolchain->stamp).AddField(*said).Finish();
  identity_ = {
      .version = Printable(said->substr(0, said->find('\n')), 200),
      .toolchain_hash = toolchain_hash,
      .fingerprint =
          Sha256().AddField(SerialiseStably(definition_.data)).AddField(toolchain_hash).Finish()};
  return absl::OkStatus();
}

absl::Status Language::SelfTestUnless(Proof enough, const StopToken& stop) {
  if (const absl::MutexLock lock(mutex_); proof_ >= enough) return absl::OkStatus();
  RETURN_IF_ERROR(Identify(stop));
  const std::string key = "self-test-" + identity().fingerprint;
  const auto prove = [&]() -> absl::StatusOr<Proof> {
    if (definition_.data.jury_only()) return Proof::kRun;
    // The entry is empty. That it exists says that the test has passed.
    ASSIGN_OR_RETURN(const FolderCache::Handle entry,
                     cache_.Get(key, [&](const Path&) { return RunSelfTest(stop); }, stop));
    if (entry->was_cached && enough == Proof::kCached) return Proof::kCached;
    if (entry->was_cached) RETURN_IF_ERROR(RunSelfTest(stop));
    return Proof::kRun;
  };
  const absl::StatusOr<Proof> proof = prove();
  if (!proof.ok() && !IsFault(Fault::kHostSetup, proof.status())) return proof.status();
  if (!proof.ok()) cache_.RemoveIf([&](const Path& entry) { return entry.stem() == key; });
  const absl::MutexLock lock(mutex_);
  proof_ = proof.value_or(Proof::kNone);
  return failure_ = proof.status();
}

absl::Status Language::RunSelfTest(const StopToken& stop) const {
  const v1::LanguageDefinition& data = definition_.data;
  ASSIGN_OR_RETURN(const Build build,
                   CompileAs(Purpose::kSelfTest,
                             {.files = {{"main" + data.extensions(0), data.self_test()}}}, stop));
  if (!build.executable) return SelfTestError(build.reason, build.compilation.output());
  const RunSpec spec =
      build.executable->Spec({.cpu_time = absl::Seconds(10), .wall_time = absl::Seconds(20)});
  ASSIGN_OR_RETURN(const RunResult run, runner_.Run(spec, Content::Borrow("20 22\n"), stop));
  if (!run.succeeded())
    return SelfTestError("the program " + DescribeEnding(run, spec.limits), run.errors);
  if (absl::StripAsciiWhitespace(run.output) == "42") return absl::OkStatus();
  return SelfTestError("20 + 22 gave", run.output);
}

absl::Status Language::Precompile(const StopToken& stop) const {
  return SharedFilesFor(Purpose::kJury, {.files = {{"", ""}}}, stop).status();
}

absl::StatusOr<Build> Language::CompileSubmitted(const v1::Program& program,
                                                 const std::vector<std::string>& defines,
                                                 const StopToken& stop) const {
  SubmittedSources submitted = SourcesOf(program, definition_);
  submitted.sources.defines = defines;
  return CompileSubmitted(submitted, stop);
}

absl::StatusOr<Build> Language::CompileSubmitted(const SubmittedSources& submitted,
                                                 const StopToken& stop) const {
  const Sources& sources = submitted.sources;
  std::string notes = submitted.notes;
  ASSIGN_OR_RETURN(Build build, CompileAs(Purpose::kSubmitted, sources, stop));
  if (!build.executable) {
    Sources plain = sources;
    for (auto& [name, text] : plain.files) {
      if (definition_.IsSource(name)) text = WithPlainSpaces(text);
    }
    if (plain.files != sources.files) {
      ASSIGN_OR_RETURN(build, CompileAs(Purpose::kSubmitted, std::move(plain), stop));
      notes += "note: no-break and zero-width spaces were made plain\n";
    }
  }
  build.compilation.mutable_output()->insert(0, notes);
  return build;
}

// Finds what the commands need to know of the sources. A lone Java file gets its proper name.
absl::StatusOr<Placeholders> Language::PrepareSources(Sources& sources) const {
  const v1::LanguageDefinition& data = definition_.data;
  if (data.entry() == v1::LanguageDefinition::ENTRY_JAVA_CLASS && sources.files.size() == 1) {
    std::string text = std::move(sources.files.begin()->second);
    sources.main = FindJavaNames(text).file + ".java";
    sources.files = {{sources.main, std::move(text)}};
  }
  if (data.entry() ==
      v1::LanguageDefinition::ENTRY_JVM_CLASS) {  // An IDE's old classes have a main too.
    std::erase_if(sources.files, [](const auto& file) { return file.first.ends_with(".class"); });
  }
  std::vector<std::string> names;
  for (const auto& [name, text] : sources.files) {
    if (definition_.IsSource(name)) names.push_back(name);
  }
  if (names.empty()) return absl::InvalidArgumentError("there is no source file for " + id_);
  if (sources.main.empty()) sources.main = MainFileOf(names, definition_);
  const auto depth = [](const std::string& name) { return std::ranges::count(name, '/'); };
  const std::string main =
      sources.main.empty() ? *std::ranges::min_element(names, {}, depth) : sources.main;

  Placeholders placeholders = ToolPlaceholders(definition_);
  const Path main_path = Path(IsPlainScript(sources, definition_) ? "/tmp" : "/program") / main;
  placeholders["{main}"] = {main_path};
  placeholders["{main_stem}"] = {Path(main_path).replace_extension()};
  placeholders["{main_folder}"] = {main_path.parent_path()};
  placeholders["{others}"] = {};
  for (const std::string& name : names) {
    placeholders["{sources}"].push_back("/program/" + name);
    if (name != main) placeholders["{others}"].push_back("/program/" + name);
  }
  // A compiler may want it. For running, MainClassOf has the last word.
  const bool is_java = data.entry() == v1::LanguageDefinition::ENTRY_JAVA_CLASS;
  placeholders["{class}"] = {is_java ? MainClassInJava(sources, definition_) : "Main"};
  placeholders["{defines}"] = DefineArguments(data, sources.defines);
  const v1::RunOptions& options = sources.options;
  const std::vector<std::string> arguments = CompilerArguments(data, version(), options);
  placeholders["{standard}"] = StandardArguments(data, sources.standard, arguments);
  placeholders["{compiler_arguments}"] = arguments;
  placeholders["{runtime_arguments}"] = {options.runtime_arguments().begin(),
                                         options.runtime_arguments().end()};
  return placeholders;
}

RunSpec Language::CompileSpec(const Sources& sources, const Placeholders& placeholders) const {
  if (IsPlainScript(sources, definition_)) return {};
  RunLimits limits = compile_limits_;
  if (sources.options.has_compile_time()) {
    limits.wall_time = std::min(limits.wall_time, FromProto(sources.options.compile_time()));
  }
  RunSpec spec =
      CommandSpec(definition_, definition_.data.compile(), placeholders, limits, sources.defines);
  if (!sources.options.plain()) return spec;
  // The caller's arguments may name them.
  for (const auto& [name, bytes] : sources.resources) spec.work_files[name] = Content::Own(bytes);
  return spec;
}

absl::StatusOr<FolderCache::Handle> Language::SharedFilesFor(Purpose purpose,
                                                             const Sources& sources,
                                                             const StopToken& stop) const {
  const v1::LanguageDefinition::Precompiled& shared = definition_.data.precompiled();
  const auto triggers = [&](const auto& file) {
    return absl::StrContains(file.second, shared.trigger());
  };
  // A self-test is quicker without what only saves time, and so proves that programs need none of
  // it.
  if (shared.command().empty() || std::ranges::none_of(sources.files, triggers) ||
      (purpose == Purpose::kSelfTest && !shared.required())) {
    return nullptr;
  }
  return precompiler_.Get(identity().toolchain_hash, sources.standard, stop);
}

absl::Status Language::Fill(const Path& folder, const Sources& sources, RunSpec spec,
                            const FolderCache::Handle& shared, Build& build,
                            const StopToken& stop) const {
  const v1::LanguageDefinition& data = definition_.data;
  const Path program = folder / "program";
  const bool replaces_source = data.builds_itself() && !spec.arguments.empty();
  const Path source = replaces_source ? folder / "source" : program;
  RETURN_IF_ERROR(MakeFolder(program));
  RETURN_IF_ERROR(WriteSources(sources.files, source));
  if (spec.arguments.empty()) return WriteFile(folder / "output", "");

  spec.program_folder = source;
  if (shared) spec.shared_folder = shared->path;
  spec.files_are_intact = [&] {
    const auto is_there = [&](const auto& file) { return IsFile(source / file.first); };
    return std::ranges::all_of(sources.files, is_there) && (!shared || shared->IsIntact());
  };
  bool lacks_output = false;
  const auto copy = [&](const Path& from, const Path& to, int64_t max_bytes) {
    if (data.builds_itself()) return CopyBuiltTree(from, to, max_bytes);
    lacks_output = std::ranges::any_of(
        data.outputs(), [&](const std::string& name) { return !IsFile(from / name); });
    return CopyCompiledFiles(from, to, {data.outputs().begin(), data.outputs().end()}, max_bytes);
  };
  const auto compile = [&] {
    // Arguments can make a compiler run anything.
    const bool runs_source =
        data.compile_runs_source() || !sources.options.compiler_arguments().empty();
    return RunTool(runner_, spec, runs_source, copy, program, stop);
  };
  ASSIGN_OR_RETURN(RunResult run, compile());
  std::string second_reason;
  if (!run.succeeded() && run.exceeded == Limit::kNone && !data.second_try().empty()) {
    spec.arguments.insert(spec.arguments.end(), data.second_try().begin(), data.second_try().end());
    ASSIGN_OR_RETURN(RunResult second, compile());
    if (second.succeeded()) {
      run = std::move(second);
    } else {
      second_reason = CompileErrorReason(data, second, spec.limits);
    }
  }
  if (replaces_source) TempFolder::RemoveTree(source);
  RemoveSecretSources(sources, definition_, program);
  build.compilation.set_output(PrintableLines(run.errors + run.output, kShownOutputBytes));
  build.compilation.set_timed_out(run.exceeded == Limit::kCpu || run.exceeded == Limit::kWall);
  if (run.succeeded() && !lacks_output)
    return WriteFile(folder / "output", build.compilation.output());
  build.reason = run.succeeded() ? "the compiler made no program, as it does for a library"
                                 : CompileErrorReason(data, run, spec.limits);
  // Only the author knows which dialect was meant.
  if (!second_reason.empty() && second_reason != build.reason) {
    absl::StrAppend(build.compilation.mutable_output(), "\nA second try with ",
                    absl::StrJoin(data.second_try(), " "), " failed too: ", second_reason, "\n");
  }
  return absl::UnknownError("a compile error is not kept");
}

bool Language::MayBeSubmitted(const Path& entry) {
  const std::string name = entry.filename();
  if (name.starts_with(kSubmittedEntry)) return true;
  // Release 1.0 does not tell the two kinds apart.
  return !name.starts_with(kJuryEntry) &&
         (IsFolder(entry / "program") || IsFolder(entry / "content/program"));
}

absl::StatusOr<Build> Language::CompileAs(Purpose purpose, Sources sources,
                                          const StopToken& stop) const {
  const absl::Time start = absl::Now();
  const v1::LanguageDefinition& data = definition_.data;
  Executable::Parts parts = {.definition = &definition_,
                             .language = id_,
                             .defines = sources.defines,
                             .has_several_files = sources.files.size() > 1,
                             .is_plain = sources.options.plain(),
                             .may_not_start = !sources.options.compiler_arguments().empty()};
  ASSIGN_OR_RETURN(parts.placeholders, PrepareSources(sources));
  DropResourcesInTheWay(sources);
  const RunSpec spec = CompileSpec(sources, parts.placeholders);
  if (IsPlainScript(sources, definition_)) {
    const auto& [name, text] = *sources.files.begin();
    parts.work_files[name] = Content::Own(text);
    sources.files.clear();  // So all scripts share one empty entry of the cache.
  } else {
    sources.files.merge(sources.resources);
  }
  if (data.precompiled().for_running()) {
    ASSIGN_OR_RETURN(parts.shared,
                     BlameHost("cannot compile", SharedFilesFor(purpose, sources, stop)));
  }
  Build build;
  const auto fill = [&](const Path& folder) {
    ASSIGN_OR_RETURN(const FolderCache::Handle shared, SharedFilesFor(purpose, sources, stop));
    return Fill(folder, sources, spec, shared, build, stop);
  };
  const Identity known = identity();
  // Otherwise a short limit would pass only for what somebody has sent before.
  const std::string time_limit = SerialiseStably(sources.options.compile_time());
  const std::string key =
      absl::StrCat(purpose == Purpose::kSubmitted ? kSubmittedEntry : kJuryEntry,
                   CacheKey(known.fingerprint + time_limit, spec, sources.files));
  const absl::StatusOr<FolderCache::Handle> entry = cache_.Get(key, fill, stop);
  build.compilation.set_compiler(known.version);
  *build.compilation.mutable_wall_time() = ToProto(absl::Now() - start);
  if (!build.reason.empty() && absl::IsUnknown(entry.status())) return build;

  ASSIGN_OR_RETURN(parts.files, BlameHost("cannot compile", entry));
  build.compilation.set_cached(parts.files->was_cached);
  ASSIGN_OR_RETURN(*build.compilation.mutable_output(),
                   BlameHost("cannot compile", ReadFile(parts.files->path / "output", kMiB)));
  // The JVM's compilers have no complaint about a missing main.
  if (data.entry() != v1::LanguageDefinition::ENTRY_UNSPECIFIED) {
    const absl::StatusOr<std::string> main_class =
        MainClassOf(sources, definition_, parts.files->path / "program");
    if (!parts.files->IsIntact())
      return absl::AbortedError("a program's files vanished from the cache");
    build.reason = main_class.status().message();
    if (!main_class.ok()) return build;
    parts.placeholders["{class}"] = {*main_class};
  }
  build.executable.emplace(std::move(parts));
  return build;
}

}  // namespace assay
