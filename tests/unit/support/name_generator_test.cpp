#include "support/name_generator.h"

#include <cstddef>
#include <string>
#include <string_view>

#include <doctest/doctest.h>

using lampc::NameGenerator;

TEST_CASE("a colliding name gets the first unused ordinal") {
    NameGenerator names;
    CHECK(names.reserve("a_3"));
    CHECK(!names.reserve("a_3"));
    CHECK(names.generate("a") == "a");
    CHECK(names.generate("a") == "a_2");
    CHECK(names.generate("a") == "a_4");
    CHECK(names.generate("a_2") == "a_2_2");
}

TEST_CASE("an inner scope avoids the names of the outer scope") {
    NameGenerator outer;
    NameGenerator inner([](std::string_view base, size_t count) { return std::string(base).append(count, 'x'); },
                        &outer);
    outer.reserve("a");
    CHECK(inner.generate("a") == "ax");
    CHECK(inner.generate("a") == "axx");
    CHECK(!outer.contains("ax"));
    inner.clear();
    CHECK(inner.generate("a") == "ax");
}
