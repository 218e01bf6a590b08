// What one sandboxed test of a trivial program costs. Usage: sandbox PREFIX [BWRAP]

#include "server/sandbox/sandbox.h"

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/log/log.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "server/languages/toolchains.h"
#include "server/os/file.h"
#include "server/os/temp_folder.h"
#include "server/sandbox/run.h"
#include "server/text/content.h"
#include "tools/bench/measure.h"
namespace assay::bench {
namespace {

constexpr std::string_view kSource =
    "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", a + b); }";

// The mean, so that work put off until after a run counts when runs follow each other.
double Microseconds(int runs, absl::Duration pause, const std::function<void()>& run) {
  double total = 0;
  for (int i = 0; i < runs; ++i) {
    absl::SleepFor(pause);
    total += Seconds(run);
  }
  return total / runs * 1e6;
}

void Measure(const Path& prefix, const std::string& bwrap) {
  const TempFolder folder = Must(TempFolder::Create("/dev/shm"));
  const LanguageDefinitions languages =
      Must(LanguageDefinitions::Read({prefix / "share/assay/languages"}));
  Sandbox sandbox({.helper = prefix / "libexec/assay/assay-sandbox",
                   .optional_paths = languages.VisiblePaths()},
                  /*slots=*/1);
  FolderCache cache(folder.path() / "cache", 64 * kMiB);
  Toolchains toolchains(languages, sandbox, cache);
  v1::Program submitted;
  submitted.set_source(kSource);
  const Build build = Must(Must(toolchains.Find("c", {}))->CompileSubmitted(submitted, {}, {}));
  if (!build.executable) LOG(FATAL) << build.reason;
  RunSpec spec = build.executable->Spec({});
  spec.fixes_memory_layout = true;
  const auto sandboxed = [&] {
    CHECK_EQ(Must(sandbox.Run(spec, Content::Borrow("1 2"), {})).output, "3");
  };

  const Path input = folder.path() / "input";
  CHECK_OK(WriteFile(input, "1 2"));
  const auto compare = [&](std::string_view name, const std::vector<std::string>& command) {
    const auto other = [&] { CHECK_EQ(Spawn(command, input, folder.path() / "output"), 0); };
    for (const int pause_ms : {0, 20}) {
      const auto time = [&](const std::function<void()>& run) {
        return Microseconds(pause_ms == 0 ? 500 : 40, absl::Milliseconds(pause_ms), run);
      };
      const auto [ours, theirs] =
          Alternate([&] { return time(sandboxed); }, [&] { return time(other); });
      absl::PrintF("%2d ms pauses: sandbox %.0f us, %s %.0f us: %.2fx\n", pause_ms, ours, name,
                   theirs, ours / theirs);
    }
  };
  compare("bare spawn", {spec.program_folder / "main.out"});
  if (bwrap.empty()) return;
  compare("bubblewrap", {bwrap,
                         "--unshare-all",
                         "--ro-bind",
                         "/usr",
                         "/usr",
                         "--symlink",
                         "usr/lib",
                         "/lib",
                         "--symlink",
                         "usr/lib64",
                         "/lib64",
                         "--ro-bind",
                         spec.program_folder,
                         "/program",
                         "--proc",
                         "/proc",
                         "--dev",
                         "/dev",
                         "--tmpfs",
                         "/tmp",
                         "/program/main.out"});
}

}  // namespace
}  // namespace assay::bench

int main(int argc, char** argv) {
  CHECK_GE(argc, 2);
  assay::bench::Measure(std::filesystem::absolute(argv[1]), argc > 2 ? argv[2] : "");
}
