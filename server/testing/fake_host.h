#ifndef SERVER_TESTING_FAKE_HOST_H_
#define SERVER_TESTING_FAKE_HOST_H_

#include <map>
#include <optional>
#include <string>

#include "server/languages/toolchains.h"
#include "server/testing/fake_runner.h"
#include "server/testing/test_folder.h"

namespace assay {

v1::Program ProgramOf(std::string_view source);

struct FakeTiming final : SiteTiming {
  absl::StatusOr<TimeScale> Scale() override { return scale; }
  absl::StatusOr<std::optional<DerivedLimit>> FindLimit(const std::string& name) override {
    return limits.contains(name) ? std::optional(limits[name]) : std::nullopt;
  }
  absl::StatusOr<DerivedLimit> SettleLimit(const std::string& name,
                                           const DerivedLimit& limit) override {
    return limits[name] = limit;
  }

  TimeScale scale;
  std::map<std::string, DerivedLimit> limits;
};

// A host with a FakeRunner, an empty cache in the subfolder "cache", and these languages:
//
//   python, pypy  For ".py", in that order of priority. Compiling takes no run, and a program runs
//                 as "ID /program/FILE". "MemoryError" on stderr means that it ran out of memory.
//   cpp           For ".cpp" and ".C". The commands are "precompile", for sources with "bits/",
//                 "compile DEFINES SOURCES" and "main.out".
//   java          For ".java". It is not installed.
//   script        For the jury only.
//
// The first three have passed their self-tests.
struct FakeHost {
  FakeHost();

  HostTools tools() {
    return {.languages = languages,
            .toolchains = toolchains,
            .runner = runner,
            .cache = cache,
            .timing = timing};
  }

  // A compiled program in Python.
  Executable MakeExecutable();

  TestFolder folder;
  FolderCache cache{folder.path() / "cache", 1024 * kMiB};
  FakeRunner runner;
  FakeTiming timing;
  LanguageDefinitions languages;
  Toolchains toolchains{languages, runner, cache};
};

}  // namespace assay

#endif  // SERVER_TESTING_FAKE_HOST_H_
