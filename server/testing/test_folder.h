#ifndef SERVER_TESTING_TEST_FOLDER_H_
#define SERVER_TESTING_TEST_FOLDER_H_

#include <map>
#include <string>

#include "server/os/file.h"
#include "server/os/temp_folder.h"

namespace assay {

// The text of each file, by its relative path.
using FileTexts = std::map<std::string, std::string>;

// A temporary folder for one test. It ends the process if a file cannot be written.
class TestFolder {
 public:
  TestFolder();

  const Path& path() const { return folder_.path(); }

  // Creates or overwrites files below the subfolder `name`, and returns that folder's path.
  Path Write(const Path& name, const FileTexts& files) const;

  // Deletes a file or a subfolder.
  void Remove(const Path& name) const;

 private:
  TempFolder folder_;
};

}  // namespace assay

#endif  // SERVER_TESTING_TEST_FOLDER_H_
