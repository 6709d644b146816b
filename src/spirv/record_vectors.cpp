#include "spirv/record_vectors.hpp"

#include "message.hpp"

namespace ferry::spirv {

bool RecordVectors::is_part(std::uint64_t offset, std::uint32_t numbers) const {
  const std::uint64_t size = std::uint64_t{4} * numbers;
  return array_.loads_vectors && array_.layout.stride % vector_size == 0 &&
         offset < array_.layout.stride && offset % 4 == 0 && numbers != 0 && size < vector_size &&
         offset % vector_size + size <= vector_size;
}

Id RecordVectors::read(std::uint64_t offset, std::uint32_t numbers, Id type) {
  Id& vector = loaded_[offset / vector_size];
  if (vector == 0) vector = load(static_cast<std::uint32_t>(offset / vector_size));
  const Instruction& start = index_.first_statement();
  const auto first = static_cast<std::uint32_t>(offset % vector_size / 4);
  Words operands(numbers == 1 ? 1 : 2, vector);
  for (std::uint32_t i = 0; i < numbers; ++i) operands.push_back(first + i);
  const Id integers = numbers == 1 ? editor_.int_type() : editor_.int_vector_type(numbers);
  const Id part =
      editor_.compute_before(start, numbers == 1 ? Op::OpCompositeExtract : Op::OpVectorShuffle,
                             integers, std::move(operands));
  return type == integers ? part : editor_.compute_before(start, Op::OpBitcast, type, {part});
}

Id RecordVectors::load(std::uint32_t place) {
  const Id type = editor_.int_vector_type(4);
  if (view_ == 0) {
    const std::uint32_t stride = array_.layout.stride;
    const Id record =
        editor_.declare(Op::OpTypeArray, 0, {type, editor_.int_constant(stride / vector_size)});
    editor_.decorate(record, spv::Decoration::ArrayStride, {vector_size});
    view_ =
        editor_.storage_array(record, stride, array_.layout.slot, text(array_.name, "_as_vectors"));
  }
  const Instruction& start = index_.first_statement();
  const Id pointer = editor_.compute_before(
      start, Op::OpAccessChain, editor_.pointer_type(spv::StorageClass::StorageBuffer, type),
      {view_, editor_.int_constant(0), (index_.*array_.index)(start), editor_.int_constant(place)});
  return editor_.compute_before(start, Op::OpLoad, type, {pointer});
}

}  // namespace ferry::spirv
