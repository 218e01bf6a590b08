#ifndef SERVER_PROBLEMS_PACKAGE_PACKAGE_PROBLEM_H_
#define SERVER_PROBLEMS_PACKAGE_PACKAGE_PROBLEM_H_

#include <memory>

#include "server/problems/package/package.h"

namespace assay {

// Puts a loaded package behind the interface that plugins have. Nothing is compiled before it is
// needed. `source` is whatever keeps `files` in place.
std::shared_ptr<Problem> MakePackageProblem(Package package, PackageFiles files,
                                            std::shared_ptr<const void> source,
                                            Toolchains& toolchains);

}  // namespace assay

#endif  // SERVER_PROBLEMS_PACKAGE_PACKAGE_PROBLEM_H_
