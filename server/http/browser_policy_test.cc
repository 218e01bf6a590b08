#include "server/http/browser_policy.h"

#include "gtest/gtest.h"

namespace assay {
namespace {

bool Allows(const BrowserPolicy& policy, const char* header, const char* value) {
  return policy.Check({.headers = {{header, value}}}).ok();
}

TEST(BrowserPolicy, TakesOnlyListedOrigins) {
  const BrowserPolicy policy = {.origins = {"https://ide.example"}};
  EXPECT_TRUE(Allows(policy, "origin", "https://IDE.example"));
  for (const char* other :
       {"http://ide.example", "https://ide.example:1", "https://ide.example.org", "null", ""}) {
    EXPECT_FALSE(Allows(policy, "origin", other)) << other;
    EXPECT_TRUE(Allows({.origins = {"*"}}, "origin", other)) << other;
  }
  EXPECT_FALSE(Allows(policy, "sec-fetch-site", "cross-site"));
  EXPECT_FALSE(Allows(policy, "sec-fetch-site", "same-site"));
  EXPECT_TRUE(Allows(policy, "sec-fetch-site", "none"));
}

TEST(BrowserPolicy, AnOpenServerAnswersToNoNameThatAStrangerCanOwn) {
  const BrowserPolicy policy = {.checks_host = true, .hosts = {"judge.example"}};
  for (const char* host : {"127.0.0.1:2358", "[::1]:2358", "[::ffff:127.0.0.1]", "localhost",
                           "a.localhost", "judge0-server:2358", "Judge.example:80"}) {
    EXPECT_TRUE(Allows(policy, "host", host)) << host;
  }
  for (const char* host :
       {"other.example", "127.0.0.1.example:2358", "localhost.example", "example."}) {
    EXPECT_FALSE(Allows(policy, "host", host)) << host;
    EXPECT_TRUE(Allows({}, "host", host)) << host;
  }
}

TEST(BrowserPolicy, RefusesAnOriginThatCouldNeverMatch) {
  for (const char* origin : {"ide.example", "https://ide.example/", "https://*.example"}) {
    EXPECT_FALSE(BrowserPolicy{.origins = {origin}}.Validate().ok()) << origin;
  }
  EXPECT_TRUE((BrowserPolicy{.origins = {"*", "http://localhost:3000"}}.Validate().ok()));
}

}  // namespace
}  // namespace assay
