#include "shader/generator/names.hpp"

#include <algorithm>

#include "shader/generator/text.hpp"

namespace ferry::tool::shader {
namespace {

/// Each word has a space on both sides.
constexpr std::string_view taken_words =
    // Keywords.
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t"
    " char32_t class compl concept const consteval constexpr constinit const_cast continue"
    " contract_assert co_await co_return co_yield decltype default delete do double dynamic_cast"
    " else enum explicit export extern false final float for friend goto if import inline int long"
    " module mutable namespace new noexcept not not_eq nullptr operator or or_eq override private"
    " protected public register reinterpret_cast requires return short signed sizeof static"
    " static_assert static_cast struct switch template this thread_local throw true try typedef"
    " typeid typename typeof union unsigned using virtual void volatile wchar_t while xor xor_eq"
    // Names that the generated code needs.
    " std ferry ferry_describe ferry_fields ferry_scope FerryOwner FerryProbe offsetof"
    // Macros of compilers and of the C and POSIX libraries.
    " linux unix i386 errno h_errno stdin stdout stderr math_errhandling complex imaginary"
    " noreturn sched_priority sa_handler sa_sigaction st_atime st_ctime st_mtime NULL NAN SNAN "
    "SNANF"
    " SNANL INFINITY MAXFLOAT HUGE BUFSIZ WEOF DOMAIN OVERFLOW UNDERFLOW NDEBUG DEBUG NSIG NGREG"
    " NFDBITS NZERO MINSIGSTKSZ WNOHANG WNOWAIT WEXITED WSTOPPED WUNTRACED WCONTINUED CSIGNAL"
    " ACCESSPERMS ALLPERMS DEFFILEMODE"
    // Of Windows, X11 and Qt.
    " near far small hyper interface pascal cdecl WIN32 UNICODE NEAR FAR IN OUT OPTIONAL CONST VOID"
    " TRUE FALSE DELETE OPAQUE TRANSPARENT ABSOLUTE RELATIVE INFINITE IGNORE STRICT PURE THIS"
    " CALLBACK DIFFERENCE None Bool Status True False Always Success Above Below Complex Convex"
    " emit signals slots forever ";

/// Families of macros: POSIX's members of signal structures, signals, formats of integers, wide
/// NaNs, and Vulkan's video headers.
constexpr std::string_view macro_prefixes[] = {"si_", "sigev_", "SIG",          "PRI",
                                               "SCN", "SNANF",  "vulkan_video_"};

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_capital(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_small(char letter) { return letter >= 'a' && letter <= 'z'; }

bool may_be_taken(std::string_view name) {
  if (name.ends_with('_')) return false;
  if (taken_words.find(text(" ", name, " ")) != std::string_view::npos) return true;
  const std::string_view first_word = name.substr(0, name.find('_'));
  if (is_capital(name[0]) && std::ranges::none_of(first_word, is_small)) {
    // As in SIZE_MAX and M_PIf, or in EOF and the error numbers.
    if (first_word != name || (name[0] == 'E' && name.size() > 2)) return true;
  }
  return std::ranges::any_of(macro_prefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

}  // namespace

std::string identifier(std::string_view name, std::string_view fallback) {
  // Names with a leading or a double underscore are the compiler's.
  std::string safe;
  for (const char letter : name) {
    if (is_digit(letter) || is_capital(letter) || is_small(letter)) {
      safe += letter;
    } else if (!safe.empty() && safe.back() != '_') {
      safe += '_';
    }
  }
  if (safe.empty()) return std::string(fallback);
  if (is_digit(safe[0])) safe.insert(0, "n");
  if (may_be_taken(safe)) safe += '_';
  return safe.ends_with("_H_") ? safe + "v" : safe;  // as include guards end
}

std::string with_suffix(std::string_view name, std::string_view suffix) {
  return identifier(text(name, "_", suffix), name);
}

std::string literal(std::string_view bytes) {
  std::string quoted = "\"";
  for (const char letter : bytes) {
    const auto code = static_cast<unsigned char>(letter);
    // A question mark could start a trigraph.
    if (code >= ' ' && code <= '~' && letter != '"' && letter != '\\' && letter != '?') {
      quoted += letter;
    } else {
      quoted += text("\\", code / 64, code / 8 % 8, code % 8);
    }
  }
  return quoted + '"';
}

}  // namespace ferry::tool::shader
