// Walks a C++ type and a shader's block side by side, and notes the copies between them.
#include <ferry/layout/copy_plan.hpp>
#include <ferry/layout/packing_rules.hpp>

#include <algorithm>
#include <utility>

#include "align.hpp"
#include "layout/conversion.hpp"
#include "layout/declared_places.hpp"
#include "layout/owned_type.hpp"
#include "layout/step_list.hpp"
#include "message.hpp"

namespace ferry {
namespace {

using HostKind = HostType::Kind;
using ShaderKind = ShaderType::Kind;

/// A part of the C++ value. The path is how the user would write it, for messages.
struct HostPart {
  const HostType* type;
  std::uint32_t offset;
  std::string path;

  [[nodiscard]] HostPart field(const HostField& member) const {
    return {member.type, offset + member.offset, text(path, ".", member.name)};
  }

  /// How many parts it has when it stands for a vector, a matrix's columns or an array.
  [[nodiscard]] std::uint32_t part_count() const {
    if (type->kind == HostKind::structure) return static_cast<std::uint32_t>(type->fields.size());
    return type->kind == HostKind::vector || type->kind == HostKind::array ? type->count : 0;
  }

  /// Keeps the whole's path: a mismatch in one component is a mismatch of the whole.
  [[nodiscard]] HostPart part(std::uint32_t index) const {
    if (type->kind == HostKind::structure) {
      const HostField* named = detail::named_component(*type, index);
      const HostField& member = named != nullptr ? *named : type->fields[index];
      return {member.type, offset + member.offset, path};
    }
    return {type->element, offset + index * type->element->size, path};
  }
};

struct ShaderPart {
  const ShaderType* type;
  std::uint32_t offset;
  std::string path;

  /// `place` is where it was declared, which stands for a name that it lacks.
  [[nodiscard]] ShaderPart member(std::size_t index, std::uint32_t place = 0) const {
    const ShaderMember& inner = type->members[index];
    const std::string name = inner.names.empty() ? text("#", place) : inner.names.front();
    return {&inner.type, offset + inner.offset, text(path, ".", name)};
  }
};

Error mismatch(const HostPart& host, const ShaderPart& shader, std::string_view hint = {}) {
  return fail(ErrorCode::type_mismatch, is_built(*host.type) ? "the type has " : "C++ has ",
              to_string(*host.type), " ", host.path, ", but the shader has ",
              to_string(*shader.type), " ", shader.path, hint);
}

/// A struct's name does not say why it is not the vector or the matrix that the shader has.
Error mismatch_of_parts(const HostPart& host, const ShaderPart& shader) {
  std::string members;
  for (const HostField& field : host.type->fields)
    members += text(members.empty() ? "; FERRY_FIELDS lists " : ", ", to_string(*field.type), " ",
                    field.name);
  return mismatch(host, shader, members);
}

const HostField* field_named_like(const HostType& host, const ShaderMember& member,
                                  const HostField* except = nullptr) {
  const auto found = std::ranges::find_if(host.fields, [&](const HostField& field) {
    return (except == nullptr || field.offset != except->offset) &&
           std::ranges::find(member.names, field.shader_name) != member.names.end();
  });
  return found == host.fields.end() ? nullptr : &*found;
}

/// Where the host listed a struct's members.
std::string listing(const HostType& host) {
  return is_built(host) ? text("type '", host.name, "'") : text("FERRY_FIELDS(", host.name, ")");
}

std::string field_names(const HostType& host) {
  std::string names;
  for (const HostField& field : host.fields) {
    names += text(names.empty() ? "" : ", ", field.shader_name);
  }
  return names;
}

/// Element (row, column) of anything that can stand for that matrix: a matrix, its columns in a
/// row, or all its numbers column after column.
std::optional<HostPart> matrix_element(const HostPart& host, const ShaderType& matrix,
                                       std::uint32_t row, std::uint32_t column) {
  const HostType& type = *host.type;
  if (type.kind == HostKind::matrix) {
    if (type.count != matrix.columns || type.rows != matrix.rows) return std::nullopt;
    const std::uint32_t major = type.row_major ? row : column;
    const std::uint32_t minor = type.row_major ? column : row;
    return HostPart{type.element, host.offset + major * type.stride + minor * type.element->size};
  }
  if (type.kind == HostKind::array && type.count == matrix.columns * matrix.rows) {
    return host.part(column * matrix.rows + row);
  }
  if (host.part_count() != matrix.columns) return std::nullopt;
  const HostPart host_column = host.part(column);
  if (host_column.part_count() != matrix.rows) return std::nullopt;
  return host_column.part(row);
}

}  // namespace

class Matcher {
 public:
  explicit Matcher(CopyPlan::Missing missing) : missing_(missing) {}

  Result<CopyPlan> plan(const HostType& host, const ShaderType& block) && {
    const std::string host_name = host.kind == HostKind::structure ? text(host.name) : "value";
    const std::string block_name = block.name.empty() ? "block" : block.name;
    if (auto done = match({&host, 0, host_name}, {&block, 0, block_name}); !done) {
      return done.error();
    }
    plan_.fixed_size_ = block.size();
    plan_.verbatim_ = !plan_.tail_ && notes_.packing.is_one_copy() &&
                      host.size <= align_up(std::uint64_t{plan_.fixed_size_}, 16);
    plan_.steps_ = notes_.packing.tuned();
    plan_.exact_steps_ = notes_.unpacking.steps();
    plan_.plan_vectors(host.size);
    return std::move(plan_);
  }

 private:
  using Step = CopyPlan::Step;

  /// The steps for the whole value, or for one element of an array.
  struct Notes {
    StepList packing{StepList::Gaps::copied};
    StepList unpacking{StepList::Gaps::kept};
  };

  Result<void> match(const HostPart& host, const ShaderPart& shader) {
    switch (shader.type->kind) {
      case ShaderKind::structure:
        return match_structure(host, shader);
      case ShaderKind::array:
        return shader.type->count == 0 ? match_runtime_array(host, shader)
                                       : match_array(host, shader);
      case ShaderKind::matrix:
        if (shader.type->may_be_array && host.type->kind != HostKind::matrix) {
          return fail(ErrorCode::ambiguous, "without names, the shader's ", shader.path,
                      " may be a row-major matrix or an array of vectors, and C++ has ",
                      to_string(*host.type), " ", host.path,
                      "; give a GLM matrix or a FERRY_MATRIX, or keep the module's names");
        }
        return fill_matrix(host, shader) ? Result<void>() : mismatch_of_parts(host, shader);
      case ShaderKind::vector:
        return fill_vector(host, shader) ? Result<void>() : mismatch_of_parts(host, shader);
      case ShaderKind::scalar:
        break;
    }
    const bool is_vec1 = host.type->kind == HostKind::vector && host.type->count == 1;
    return fill(is_vec1 ? host.part(0) : host, shader.type->scalar, shader.offset)
               ? Result<void>()
               : mismatch(host, shader);
  }

  Result<void> match_structure(const HostPart& host, const ShaderPart& shader) {
    const std::vector<ShaderMember>& members = shader.type->members;
    if (host.type->kind != HostKind::structure) {
      return members.size() == 1 ? match(host, shader.member(0)) : mismatch(host, shader);
    }
    if (is_wrapper(*shader.type, *host.type)) return match(host, shader.member(0));
    const bool named = std::ranges::none_of(
        members, [](const ShaderMember& member) { return member.names.empty(); });
    return named ? match_by_name(host, shader) : match_by_order(host, shader);
  }

  /// Whether `shader` only wraps what `host` describes, as in `uniform U { Object o; }`, or in
  /// `uniform U { vec4 tint; }` for a struct of r, g, b and a.
  static bool is_wrapper(const ShaderType& shader, const HostType& host) {
    if (shader.members.size() != 1) return false;
    const ShaderMember& only = shader.members.front();
    if (only.type.kind == ShaderKind::vector) return detail::as_vector(host).has_value();
    if (only.type.kind != ShaderKind::structure) return false;
    if (!only.names.empty()) return field_named_like(host, only) == nullptr;
    return host.fields.size() != 1 || host.fields[0].type->kind != HostKind::structure;
  }

  Result<void> match_by_name(const HostPart& host, const ShaderPart& shader) {
    for (std::size_t i = 0; i < shader.type->members.size(); ++i) {
      const ShaderPart member = shader.member(i);
      const HostField* field = field_named_like(*host.type, shader.type->members[i]);
      if (field == nullptr && missing_ == CopyPlan::Missing::zero && member.type->size() != 0) {
        const Step zeros{Step::Kind::zero, 0, host.offset, member.offset, member.type->size()};
        notes_.packing.add(zeros);
        notes_.unpacking.add(zeros);
        continue;
      }
      if (field == nullptr) {
        return fail(ErrorCode::missing_member, "the shader has ", to_string(*member.type), " ",
                    member.path, ", but ", listing(*host.type), " has only ",
                    field_names(*host.type));
      }
      if (const HostField* rival = field_named_like(*host.type, shader.type->members[i], field)) {
        return fail(
            ErrorCode::stage_conflict, "the shaders have both '", field->shader_name, "' and '",
            rival->shader_name, "' at offset ", member.offset, " of ", shader.path,
            ", and C++ has both; a shader that leaves out members must keep the others' offsets");
      }
      if (auto done = match(host.field(*field), member); !done) return done;
    }
    return {};
  }

  // With no names, a spare C++ member could be anywhere in the list, so none is allowed.
  Result<void> match_by_order(const HostPart& host, const ShaderPart& shader) {
    const std::size_t count = shader.type->members.size();
    const std::span<const HostField> fields = host.type->fields;
    if (fields.size() != count) {
      return fail(fields.size() < count ? ErrorCode::missing_member : ErrorCode::ambiguous,
                  "the shader's ", shader.path, " has no member names, so its ", count,
                  " members are matched by order, but ", listing(*host.type), " has ",
                  fields.size(), ": ", field_names(*host.type));
    }
    const std::vector<std::uint32_t> places = declared_places(*shader.type);
    for (std::size_t i = 0; i < count; ++i) {
      const HostField& field = fields[places[i]];
      const ShaderPart member = shader.member(i, places[i]);
      const HostField* named = field_named_like(*host.type, shader.type->members[i]);
      if (named != nullptr && named != &field) {
        return fail(ErrorCode::ambiguous, "a stripped stage has ", shader.path,
                    " matched by order, but ", listing(*host.type), " has ", field.name,
                    " in the place of ", member.path);
      }
      if (auto done = match(host.field(field), member); !done) return done;
    }
    return {};
  }

  Result<void> match_array(const HostPart& host, const ShaderPart& shader) {
    const ShaderType& array = *shader.type;
    if (host.type->kind == HostKind::matrix) {
      const ShaderType columns{.kind = ShaderKind::matrix,
                               .scalar = array.element().scalar,
                               .rows = array.element().rows,
                               .columns = array.count,
                               .stride = array.stride};
      const bool filled = array.element().kind == ShaderKind::vector &&
                          fill_matrix(host, {&columns, shader.offset});
      return filled ? Result<void>() : mismatch(host, shader);
    }
    if (host.type->kind == HostKind::structure || host.part_count() != array.count) {
      return mismatch(host, shader);
    }
    const auto element = match_element(host, shader);
    if (!element) return element.error();
    const StepList::Array place{host.offset, shader.offset, array.count, host.type->element->size,
                                array.stride};
    notes_.packing.add_array(element->packing, place, plan_.loops_);
    notes_.unpacking.add_array(element->unpacking, place, plan_.loops_);
    return {};
  }

  Result<void> match_runtime_array(const HostPart& host, const ShaderPart& shader) {
    if (host.type->kind != HostKind::sequence) {
      return mismatch(host, shader, ", which takes a std::span or a std::vector");
    }
    const auto element = match_element(host, shader);
    if (!element) return element.error();
    const std::uint32_t host_stride = host.type->element->size;
    const std::uint32_t stride = shader.type->stride;
    plan_.tail_ = CopyPlan::Tail{host.type,
                                 host.offset,
                                 shader.offset,
                                 {0, host_stride, stride, element->packing.tuned()},
                                 host_stride == stride && element->packing.is_one_copy()};
    return {};
  }

  /// The elements of an array are alike, so the first stands for all.
  Result<Notes> match_element(const HostPart& host, const ShaderPart& shader) {
    Notes outer = std::exchange(notes_, {});
    if (auto done = match({host.type->element, 0, text(host.path, "[0]")},
                          {&shader.type->element(), 0, text(shader.path, "[0]")});
        !done) {
      return done.error();
    }
    if (plan_.tail_ || notes_.packing.end() > shader.type->stride) {
      return fail(ErrorCode::invalid_shader, "the array ", shader.path,
                  " overlaps a runtime array, or its own next element");
    }
    return std::exchange(notes_, std::move(outer));
  }

  bool fill_vector(const HostPart& host, const ShaderPart& shader) {
    const ShaderType& vector = *shader.type;
    if (host.part_count() != vector.rows) return false;
    for (std::uint32_t i = 0; i < vector.rows; ++i) {
      if (!fill(host.part(i), vector.scalar, shader.offset + i * size_of(vector.scalar))) {
        return false;
      }
    }
    return true;
  }

  // In the order that the shader stores it, so that writes rise and neighbours join.
  bool fill_matrix(const HostPart& host, const ShaderPart& shader) {
    const ShaderType& matrix = *shader.type;
    const std::uint32_t majors = matrix.row_major ? matrix.rows : matrix.columns;
    const std::uint32_t minors = matrix.row_major ? matrix.columns : matrix.rows;
    for (std::uint32_t major = 0; major < majors; ++major) {
      for (std::uint32_t minor = 0; minor < minors; ++minor) {
        const auto element = matrix.row_major ? matrix_element(host, matrix, major, minor)
                                              : matrix_element(host, matrix, minor, major);
        const std::uint32_t to =
            shader.offset + major * matrix.stride + minor * size_of(matrix.scalar);
        if (!element || !fill(*element, matrix.scalar, to)) return false;
      }
    }
    return true;
  }

  bool fill(const HostPart& host, Scalar target, std::uint32_t to) {
    if (!can_fill(*host.type, target)) return false;
    Step step{Step::Kind::copy, static_cast<std::uint8_t>(size_of(target)), host.offset, to,
              size_of(host.type->scalar)};  // its type may end in padding
    if (step.size != step.extended_size) {
      step.kind =
          is_signed_integer(host.type->scalar) ? Step::Kind::sign_extend : Step::Kind::zero_extend;
    }
    notes_.packing.add(step);
    if (host.type->scalar == Scalar::boolean) step.kind = Step::Kind::boolean;
    notes_.unpacking.add(step);
    return true;
  }

  CopyPlan::Missing missing_;
  CopyPlan plan_;
  Notes notes_;
};

Result<CopyPlan> CopyPlan::match(const HostType& host, const ShaderType& block, Missing missing) {
  return Matcher(missing).plan(host, block);
}

}  // namespace ferry
