#include "support/glob.h"

#include <string>

#include <doctest/doctest.h>

TEST_CASE("globs match as in .gitignore") {
    CHECK(lampc::matches_glob("*.frag", "a/b/c.frag"));
    CHECK(lampc::matches_glob("a/**/c?.frag", "a/c1.frag"));
    CHECK(lampc::matches_glob("./a/**", "a/b/c"));
    CHECK(lampc::matches_glob("old/", "a/old"));
    CHECK(!lampc::matches_glob("/old", "a/old"));
    CHECK(!lampc::matches_glob("a/*.frag", "a/b/c.frag"));
    CHECK(!lampc::matches_glob("*a*a*a*a*a*a*a*a*b", std::string(200, 'a')));
}
