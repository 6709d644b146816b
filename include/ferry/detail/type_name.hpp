// Tells C++ types apart by their names, at compile time. Not public; see HostType::id.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace ferry::detail {

constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

constexpr std::uint64_t mix(std::uint64_t hash, std::string_view text) {
  for (const char letter : text) hash = mix(hash, static_cast<unsigned char>(letter));
  return mix(hash, text.size());
}

template <class T>
constexpr const char* function_naming() {
#if defined(_MSC_VER) && !defined(__clang__)
  return __FUNCSIG__;
#else
  return __PRETTY_FUNCTION__;
#endif
}

/// T's qualified name, as the compiler spells it.
template <class T>
constexpr std::string_view spelling_of() {
  constexpr std::string_view probe = function_naming<double>();
  constexpr std::string_view whole = function_naming<T>();
  return whole.substr(probe.rfind("double"), whole.size() - probe.size() + 6);
}

/// Whether another source file may have a different type of the same name.
constexpr bool is_local(std::string_view spelling) {
  return spelling.find("anonymous") != std::string_view::npos &&
         spelling.find_first_of("{(`") != std::string_view::npos;
}

/// A template's name, without the last list of arguments.
constexpr std::string_view template_in(std::string_view spelling) {
  std::size_t end = spelling.size();
  for (int depth = 0; end != 0 && (depth != 0 || end == spelling.size());) {
    const char letter = spelling[--end];
    depth += letter == '>' ? 1 : (letter == '<' ? -1 : 0);
  }
  return spelling.substr(0, end);
}

template <class Instance, class... Arguments>
constexpr std::uint64_t hash_instance(Arguments... arguments) {
  std::uint64_t hash = mix(0, template_in(spelling_of<Instance>()));
  ((hash = mix(hash, static_cast<std::uint64_t>(arguments))), ...);
  return hash;
}

/// A hash of T's name. GCC prints a template's default arguments only if the source file spelled
/// them out first, so the common shapes of templates are hashed argument by argument.
template <class T>
inline constexpr std::uint64_t name_hash = mix(0, spelling_of<T>());

template <class T>
inline constexpr std::uint64_t name_hash<const T> = mix(name_hash<T>, "const");

template <template <class...> class Template, class... Types>
inline constexpr std::uint64_t name_hash<Template<Types...>> =
    hash_instance<Template<Types...>>(name_hash<Types>...);

template <class T>
concept Countable = requires(T value) {
  static_cast<std::uint64_t>(value);
};

template <template <class, auto> class Template, class T, Countable auto A>
inline constexpr std::uint64_t name_hash<Template<T, A>> =
    hash_instance<Template<T, A>>(name_hash<T>, A);

template <template <auto, class, auto> class Template, Countable auto A, class T, Countable auto B>
inline constexpr std::uint64_t name_hash<Template<A, T, B>> =
    hash_instance<Template<A, T, B>>(A, name_hash<T>, B);

template <template <auto, auto, class, auto> class Template, Countable auto A, Countable auto B,
          class T, Countable auto C>
inline constexpr std::uint64_t name_hash<Template<A, B, T, C>> =
    hash_instance<Template<A, B, T, C>>(A, B, name_hash<T>, C);

/// Its address differs between the source files that each have their own T. It is not const, so
/// that no linker merges two of them.
template <class T>
inline char local_marker = 0;

}  // namespace ferry::detail
