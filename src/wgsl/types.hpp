#pragma once

#include <ferry/layout/host_type.hpp>
#include <ferry/layout/packing.hpp>

#include <set>
#include <string>
#include <vector>

namespace ferry::wgsl {

/// The names of a struct's members in WGSL.
std::vector<std::string> member_names(const HostType& structure);

/// For an array of `element` whose bytes the host may write, and which therefore has the layout of
/// wgsl_storage. Its structs of named components are vectors if that moves no byte.
Packing storage_array_packing(const HostType& element);

/// Writes C++ types as WGSL, each once. A type has a plain form, which shaders compute with, and
/// a stored form for each packing, with the offsets of lay_out(). They are one where WGSL's own
/// layout of the plain form is that; a bool, or an array that a uniform must pad, sets them apart.
/// The plain form of a struct of x, y, z, w or r, g, b, a is an alias of a vector.
///
/// It requires types that lay_out() accepts for that packing, which is one of WGSL's.
class Types {
 public:
  /// Every name that it declares starts with `prefix`, and is none of those taken.
  explicit Types(std::set<std::string> taken, std::string prefix = "")
      : taken_(std::move(taken)), prefix_(std::move(prefix)) {}

  /// These two return the type as code spells it.
  std::string plain(const HostType& type);
  std::string stored(const HostType& type, Packing packing);
  /// An expression that makes the plain form of `value`, which has the stored form of a uniform.
  std::string load(const HostType& type, const std::string& value);

  /// The same for element `index` of an array.
  std::string load_element(const HostType& array, const std::string& value, std::string_view index);

  /// All that the results so far refer to.
  [[nodiscard]] const std::string& declarations() const { return declarations_; }
  [[nodiscard]] bool needs_f16() const { return needs_f16_; }

 private:
  enum class Role : std::uint8_t { plain, uniform, storage, storage_vectors, loader };
  struct Declared {
    const HostType* type;
    Role role;
    std::string name;
  };

  /// The name of what `write(name)` declares, the first time that it is asked for.
  template <class Write>
  std::string once(const HostType& type, Role role, const std::string& wanted, Write write);
  std::string number(const HostType& type, bool keeps_bool);
  std::string stored_element(const HostType& array, Packing packing);
  std::string stored_members(const HostType& structure, Packing packing);
  std::string loader_body(const HostType& type);

  std::set<std::string> taken_;
  std::string prefix_;
  std::vector<Declared> declared_;
  std::string declarations_;
  bool needs_f16_ = false;
};

}  // namespace ferry::wgsl
