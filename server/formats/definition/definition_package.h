#ifndef SERVER_FORMATS_DEFINITION_DEFINITION_PACKAGE_H_
#define SERVER_FORMATS_DEFINITION_DEFINITION_PACKAGE_H_

#include <map>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "assay/v1/problem_definition.pb.h"
#include "server/languages/definition.h"
#include "server/os/stop_token.h"
#include "server/text/content.h"

namespace assay {

// A ProblemDefinition as a package, which ReadDefinition reads:
//
//   definition.binpb         the definition, with the name of an upload in place of all test data
//   tests/N.in, tests/N.ans  the data of the Nth test, as it was sent
//   checker/, interactor/    their sources
//
// The first file thus covers the others, and its hash is the revision. So a definition that was
// seen before is known without a look at any upload.
class DefinitionPackage {
 public:
  using UploadFinder = absl::FunctionRef<absl::StatusOr<Content>(std::string_view name)>;

  // `definition` must outlive it. Loading the package checks what this does not.
  static absl::StatusOr<DefinitionPackage> Of(const v1::ProblemDefinition& definition,
                                              const LanguageDefinitions& languages);

  const std::string& revision() const { return revision_; }

  // NOT_FOUND names the uploads that are missing.
  absl::Status Write(const Path& folder, UploadFinder find_upload, const StopToken& stop) const;

 private:
  // Returns the name that the bytes would have as an upload.
  std::string Keep(std::string_view bytes);
  absl::Status AddTest(const v1::TestDefinition& test, bool needs_answer);
  absl::StatusOr<std::map<std::string, Content>> FindData(UploadFinder find_upload) const;

  v1::ProblemDefinition manifest_;
  std::string revision_;
  std::map<std::string, std::string_view> inline_data_;
};

// Refuses an allowance for a language that is not defined, as a typing error would leave programs
// without it; and such a language in a list.
absl::Status CheckLanguageIds(const google::protobuf::Map<std::string, v1::Allowance>& allowances,
                              const google::protobuf::RepeatedPtrField<std::string>& ids,
                              const LanguageDefinitions& languages);

}  // namespace assay

#endif  // SERVER_FORMATS_DEFINITION_DEFINITION_PACKAGE_H_
