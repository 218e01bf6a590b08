#include "server/os/temp_folder.h"

#include <sys/stat.h>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace assay {
namespace {

TEST(TempFolder, OnlyThoseThatNobodyUsesAreRemovedAsAbandoned) {
  const TempFolder parent = TempFolder::Create(testing::TempDir()).value();
  const TempFolder used = TempFolder::Create(parent.path()).value();
  const Path abandoned = parent.path() / "assay-a1B2c3";
  const Path persons = parent.path() / "assay-backup";
  ASSERT_EQ(mkdir(abandoned.c_str(), 0700), 0);
  ASSERT_EQ(mkdir(persons.c_str(), 0700) + chmod(persons.c_str(), 0755), 0);
  ASSERT_TRUE(WriteFile(abandoned / "package.zip", "half").ok());
  TempFolder::RemoveAbandoned(parent.path());
  EXPECT_FALSE(IsFolder(abandoned));
  EXPECT_TRUE(IsFolder(used.path()));
  EXPECT_TRUE(IsFolder(persons));
}

}  // namespace
}  // namespace assay
