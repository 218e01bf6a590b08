#include "server/languages/toolchains.h"

#include "server/text/escape.h"

namespace assay {

Toolchains::Toolchains(const LanguageDefinitions& definitions, Runner& runner, FolderCache& cache,
                       const RunLimits& compile_limits)
    : definitions_(definitions), runner_(runner) {
  for (const auto& [id, definition] : definitions.by_id()) {
    if (definition.tool.ok())
      installed_.try_emplace(id, id, definition, runner, cache, compile_limits);
  }
}

absl::StatusOr<const Language*> Toolchains::Find(const std::string& id, const StopToken& stop) {
  const auto defined = definitions_.by_id().find(id);
  if (defined == definitions_.by_id().end())
    return HostSetupError("there is no language " + Quote(id));
  RETURN_IF_ERROR(runner_.CheckUsable());
  absl::Status status = defined->second.tool.status();
  if (status.ok()) status = installed_.at(id).SelfTest(stop);
  if (status.ok()) return &installed_.at(id);
  if (IsTransient(status)) return BlameHost("language " + id, status);
  return HostSetupError(absl::StrCat("language ", id, ": ", status.message()));
}

}  // namespace assay
