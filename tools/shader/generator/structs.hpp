// Turns blocks into C++ structs whose members lie exactly where the shader's do.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <ferry/shader/interface.hpp>

namespace ferry::tool::shader {

/// For each of a structure's members, how many were declared before it.
[[nodiscard]] std::vector<std::size_t> places_of(const ShaderType& structure);

struct Field {
  std::string type;
  std::string name;
  /// Empty if stripped.
  std::string shader_name;
  /// How many members the shader declares before it.
  std::size_t place = 0;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  /// Only a runtime array has one. Its offset is the block's, and not that of the std::span.
  std::uint32_t runtime_stride = 0;
  /// A runtime array's.
  std::string element_type;
  /// The struct that it is, or is an array of, if any.
  std::string struct_name;
  /// What its type needs, if that is packed and so does not say; else 0.
  std::uint32_t alignment_lost = 0;
};

struct Struct {
  std::string name;
  /// By rising offset.
  std::vector<Field> fields;
  /// Up to a runtime array, if it has one.
  std::uint64_t size = 0;
  /// Of its widest number.
  std::uint32_t alignment = 1;
  /// A line for each block that it fills.
  std::vector<std::string> uses;

  /// Whether the next member lies where C++ would pad this struct.
  [[nodiscard]] bool packed() const { return size % alignment != 0; }
};

/// The structs of one header. Types of one name and layout share a struct.
class Structs {
 public:
  /// Adds a block's struct, after those that it holds. `source` is an identifier for the shader,
  /// which tells apart types of one name. Throws std::runtime_error if C++ can't have the layout.
  Struct& add_block(const Resource& block, const std::string& source);

  [[nodiscard]] const std::vector<Struct>& all() const { return structs_; }

 private:
  struct CppType {
    std::string name;
    std::uint64_t size;
    std::uint32_t alignment;
    std::string struct_name = {};
  };

  /// Where a type goes: the bytes that it may take, and the name of a struct that has none.
  struct Place {
    std::uint64_t room;
    std::string spare_name;
  };

  CppType translate(const ShaderType& type, const Place& place);
  CppType array(const ShaderType& type, const Place& place);
  Struct& structure(const ShaderType& type, const Place& place, bool is_block);
  Struct& keep(Struct made);

  std::string source_;
  std::vector<Struct> structs_;
  std::map<std::string, std::size_t> by_layout_;
  std::set<std::string> names_;
};

}  // namespace ferry::tool::shader
