// The other tests are only as good as these tools' verdicts.
#include <gmock/gmock.h>

#include "shader/helpers.hpp"

namespace ferry::test::tools_test {
namespace {

using testing::HasSubstr;

TEST(ShaderTools, CompileThrowsTheLog) {
  EXPECT_THAT([] { vertex("void main() { nonsense; }"); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("'nonsense' : undeclared")));
}

TEST(ShaderTools, TheValidatorObjects) {
  EXPECT_EQ(spirv_val(Assembly{}.words()), "");
  EXPECT_THAT(spirv_val(Assembly{.code = "%wrong = OpLoad %int %block"}.words()),
              HasSubstr("OpLoad"));
}

}  // namespace
}  // namespace ferry::test::tools_test
