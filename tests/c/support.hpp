// What the tests of the C API share. Include the graphics API's header first.
#pragma once

#include <ferry/ferry.h>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <initializer_list>
#include <tuple>
#include <vector>

#include "bench/c_handles.hpp"

namespace ferry::test {

using tool::bench::c_call;
using tool::bench::c_create;
using tool::bench::CHandle;

inline FerryAddress path(const char* text) { return {text, nullptr}; }
inline FerryAddress by_id(const CHandle<FerryId>& id) { return {nullptr, id.get()}; }

inline CHandle<FerryType> c_struct(const char* name, const std::vector<FerryMember>& members,
                                   std::uint32_t size = 0) {
  return c_create(ferry_type_destroy, ferry_type_create_struct, name, members.data(),
                  members.size(), size);
}
inline CHandle<FerryId> c_id(const FerryLayout* layout, const char* text) {
  return c_create(ferry_id_destroy, ferry_id_create, layout, text);
}
inline CHandle<FerryMaterial> c_material(const FerryLayout* layout) {
  return c_create(ferry_material_destroy, ferry_material_create, layout);
}
inline CHandle<FerryTable> c_table(const FerryLayout* layout, const char* block) {
  return c_create(ferry_table_destroy, ferry_table_create, layout, path(block));
}

/// What ferry_finish() gave.
struct Finished {
  Finished() = default;
  explicit Finished(FerryRecorder* pass) { result = ferry_finish(pass, &counts, &error); }

  FerryResult result = FERRY_SUCCESS;
  FerryCounts counts{};
  FerryError error{};
};

inline void expect_c_error(const FerryError& error, FerryResult code,
                           std::initializer_list<const char*> words) {
  EXPECT_STREQ(ferry_result_name(error.code), ferry_result_name(code)) << error.message;
  for (const char* word : words) EXPECT_THAT(error.message, testing::HasSubstr(word));
}

/// Expects `call(arguments..., error)` to fail with `code` and those words, and to fail alike
/// without a place for the error.
template <class Call, class... Arguments>
void expect_refusal(FerryResult code, std::initializer_list<const char*> words, Call call,
                    const Arguments&... arguments) {
  FerryError error{};
  for (FerryError* out : {&error, static_cast<FerryError*>(nullptr)}) {
    const auto returned = call(arguments..., out);
    if constexpr (std::is_pointer_v<decltype(returned)>) {
      EXPECT_EQ(returned, nullptr);
    } else {
      EXPECT_EQ(returned, code);
    }
  }
  expect_c_error(error, code, words);
}

/// Expects each of `calls` to refuse arguments that are all zero or null.
template <class... Calls>
void expect_zeros_refused(Calls... calls) {
  const auto refuses = []<class Returned, class... Parameters>(Returned (*call)(Parameters...)) {
    FerryError error{};
    std::tuple<Parameters...> zeros{};
    std::get<FerryError*>(zeros) = &error;
    const Returned returned = std::apply(call, zeros);
    EXPECT_EQ(returned == Returned{}, std::is_pointer_v<Returned>);
    expect_c_error(error, FERRY_INVALID_ARGUMENT, {});
  };
  (refuses(calls), ...);
}

}  // namespace ferry::test
