// The preprocessor's part of the macros in <ferry/layout/describe.hpp>.
#pragma once

#define FERRY_DETAIL_IS_row_major true
#define FERRY_DETAIL_IS_column_major false

// The preprocessor has no loops: each rescan that EXPAND causes takes one more member off the list.
#define FERRY_DETAIL_EXPAND(...) \
  FERRY_DETAIL_X64(FERRY_DETAIL_X64(FERRY_DETAIL_X64(FERRY_DETAIL_X64(__VA_ARGS__))))
#define FERRY_DETAIL_X64(...) \
  FERRY_DETAIL_X16(FERRY_DETAIL_X16(FERRY_DETAIL_X16(FERRY_DETAIL_X16(__VA_ARGS__))))
#define FERRY_DETAIL_X16(...) \
  FERRY_DETAIL_X4(FERRY_DETAIL_X4(FERRY_DETAIL_X4(FERRY_DETAIL_X4(__VA_ARGS__))))
#define FERRY_DETAIL_X4(...) FERRY_DETAIL_X1(FERRY_DETAIL_X1(FERRY_DETAIL_X1(__VA_ARGS__)))
#define FERRY_DETAIL_X1(...) __VA_ARGS__
#define FERRY_DETAIL_EACH(...) __VA_OPT__(FERRY_DETAIL_FIRST(__VA_ARGS__, ))
#define FERRY_DETAIL_FIRST(first, ...) \
  , FERRY_DETAIL_FIELD(first) __VA_OPT__(FERRY_DETAIL_AGAIN FERRY_DETAIL_CALL(__VA_ARGS__))
#define FERRY_DETAIL_AGAIN() FERRY_DETAIL_FIRST
#define FERRY_DETAIL_CALL ()

// A member is `name` or `(name, "shader name")`. Only the second calls RENAMED, whose comma shifts
// the arguments of SECOND.
#define FERRY_DETAIL_FIELD(member) \
  FERRY_DETAIL_SECOND(FERRY_DETAIL_RENAMED member, FERRY_DETAIL_MAKE(member, #member), )
#define FERRY_DETAIL_RENAMED(member, shader_name) , FERRY_DETAIL_MAKE(member, shader_name)
#define FERRY_DETAIL_SECOND(...) FERRY_DETAIL_SECOND_OF(__VA_ARGS__)
#define FERRY_DETAIL_SECOND_OF(first, second, ...) second
#define FERRY_DETAIL_MAKE(member, shader_name)                            \
  (::ferry::HostField{#member, shader_name, offsetof(FerryOwner, member), \
                      &::ferry::host_type<decltype(FerryOwner::member)>})

// BARE takes the parentheses off a type, if it has them.
#define FERRY_DETAIL_BARE(type) \
  FERRY_DETAIL_SECOND(FERRY_DETAIL_IF_ENCLOSED type, FERRY_DETAIL_X1, )(type)
#define FERRY_DETAIL_IF_ENCLOSED(...) , FERRY_DETAIL_OPEN,
#define FERRY_DETAIL_OPEN(enclosed) FERRY_DETAIL_CONTENTS enclosed
#define FERRY_DETAIL_CONTENTS(...) __VA_ARGS__
#define FERRY_DETAIL_TEXT(...) FERRY_DETAIL_TEXT_OF(__VA_ARGS__)
#define FERRY_DETAIL_TEXT_OF(...) #__VA_ARGS__
#define FERRY_DETAIL_APPLY(macro, ...) macro(__VA_ARGS__)

// The preprocessor splits `Pool<int, 2>` at its comma, and can't see angle brackets. But no member
// starts with a keyword or a number, so MEND joins such an argument to the type before it. It takes
// and gives `(type), arguments...`.
#define FERRY_DETAIL_MEND(...) FERRY_DETAIL_MEND_OF(__VA_ARGS__)
#define FERRY_DETAIL_MEND_OF(type, ...)                                                  \
  FERRY_DETAIL_SECOND(__VA_OPT__(FERRY_DETAIL_PEEK(__VA_ARGS__, )), FERRY_DETAIL_KEEP, ) \
  (type, __VA_ARGS__)
#define FERRY_DETAIL_PEEK(next, ...) \
  FERRY_DETAIL_SECOND(FERRY_DETAIL_IF_RENAMED next, FERRY_DETAIL_LOOK_UP, )(next)
#define FERRY_DETAIL_IF_RENAMED(...) , FERRY_DETAIL_NOTHING,
#define FERRY_DETAIL_NOTHING(next)
#define FERRY_DETAIL_LOOK_UP(next) FERRY_DETAIL_ARGUMENT_##next
#define FERRY_DETAIL_KEEP(...) __VA_ARGS__
#define FERRY_DETAIL_JOIN(type, next, ...) (FERRY_DETAIL_CONTENTS type, next), __VA_ARGS__
#define FERRY_DETAIL_ARGUMENT_bool , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_char , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_const , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_double , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_false , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_float , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_int , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_long , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_short , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_signed , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_true , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_unsigned , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_0 , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_1 , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_2 , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_3 , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_4 , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_5 , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_6 , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_7 , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_8 , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_9 , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_10 , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_11 , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_12 , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_13 , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_14 , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_15 , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_16 , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_24 , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_32 , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_48 , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_64 , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_128 , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_256 , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_512 , FERRY_DETAIL_JOIN,
#define FERRY_DETAIL_ARGUMENT_1024 , FERRY_DETAIL_JOIN,
