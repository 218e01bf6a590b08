#include "server/testing/test_folder.h"

#include <cstdlib>
#include <filesystem>
#include <iostream>

#include "gtest/gtest.h"

namespace assay {

TestFolder::TestFolder() : folder_(TempFolder::Create(testing::TempDir()).value()) {}

Path TestFolder::Write(const Path& name, const FileTexts& files) const {
  Path folder = path() / name;
  absl::Status status = MakeFolder(folder);
  for (const auto& [file, text] : files) {
    status.Update(MakeFolder((folder / file).parent_path()));
    status.Update(WriteFile(folder / file, text));
  }
  if (status.ok()) return folder;
  std::cerr << status << '\n';
  std::abort();
}

void TestFolder::Remove(const Path& name) const {
  EXPECT_GT(std::filesystem::remove_all(path() / name), 0) << name;
}

}  // namespace assay
