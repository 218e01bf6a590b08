#ifndef SERVER_FORMATS_POLYGON_TESTS_H_
#define SERVER_FORMATS_POLYGON_TESTS_H_

#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "server/formats/package_files.h"
#include "server/task/task.h"

namespace assay {

inline absl::Status PolygonError(std::string_view cause) {
  return absl::InvalidArgumentError(absl::StrCat("problem.xml: ", cause));
}

// Reads the tests and their groups. Returns the names of the generators that their commands mean.
absl::StatusOr<std::vector<std::string>> ReadPolygonTests(PackageFiles& files,
                                                          pugi::xml_node testset, Task& task);

}  // namespace assay

#endif  // SERVER_FORMATS_POLYGON_TESTS_H_
