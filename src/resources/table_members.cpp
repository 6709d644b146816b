// The part of TableState that sets and gets single members of rows.
#include "layout/conversion.hpp"
#include "message.hpp"
#include "resources/table.hpp"

namespace ferry {

Result<RowHandle> TableState::insert_default() {
  if (!source_->defaults.empty()) return rows.insert(source_->defaults.data());
  return rows.insert(std::vector<std::byte>(rows.value_size()).data());
}

std::shared_ptr<const TableSource> TableState::grown_source() const {
  const auto newest = source_->follows_shaders ? family_->newest() : nullptr;
  if (!newest || newest->generation <= source_generation_) return nullptr;
  auto grown = TableSource::make(newest->schema, source_->block.view(), nullptr);
  // The rows on the GPU stay as they are until an upload, so the new type must fill those too.
  if (!grown || same_type(*grown->type, type()) ||
      !CopyPlan::match(*grown->type, format().row, CopyPlan::Missing::zero))
    return nullptr;
  return std::make_shared<const TableSource>(*std::move(grown));
}

void TableState::match_source() {
  if (format().type == id_of(type())) return;
  auto copy = CopyPlan::match(type(), format().row, CopyPlan::Missing::zero);
  assert(copy);
  TableFormat matched = format();
  matched.copy = *std::move(copy);
  matched.type = id_of(type());
  uploaded_.fit.format = std::make_shared<const TableFormat>(std::move(matched));
}

Result<Member> TableState::find_member(const HostType& type, const Address& where) const {
  const std::string& name = rows.name();
  if (where.id != nullptr) {
    const detail::Resolved& id = where.id->resolved();
    if (id.block_type.get() == &type) return Member(where, *id.type, id.offset, id.whole_type != 0);
  }
  const std::string_view rest = where.name.substr(std::min(name.size(), where.name.size()));
  if (where.name.starts_with(name) && (rest.empty() || rest.front() == '.' || rest.front() == '['))
    return Member::find(type, where, name.size());
  return fail(ErrorCode::not_found, "'", where.name, "' is not in table '", name,
              "', whose paths start with that name");
}

Result<void> TableState::set_member(RowHandle handle, const Address& where,
                                    const detail::Value& value) {
  if (auto exists = rows.check(handle); !exists) return exists;
  if (auto grown = grown_source()) {
    const std::uint32_t size = grown->type->size;
    std::vector<std::byte> values(std::size_t{rows.extent()} * size);
    for (std::uint32_t row = 0; row < rows.extent(); ++row)
      convert(*grown->type, &values[std::size_t{row} * size], type(), rows.value(row));
    rows.replace_values(std::move(values), size);
    family_->add_table(source_ = std::move(grown));
    match_source();
  }
  if (const auto newest = source_->follows_shaders ? family_->newest() : nullptr)
    source_generation_ = std::max(source_generation_, newest->generation);
  const auto member = find_member(type(), where);
  if (!member) return member.error();
  if (auto suits = member->check(value); !suits) return suits;
  return member->write(rows.edit(handle.index), value);
}

Result<void> TableState::read_member(RowHandle handle, const Address& where,
                                     const detail::Value& value) const {
  if (auto exists = rows.check(handle); !exists) return exists;
  const auto grown = grown_source();
  const auto member = find_member(grown ? *grown->type : type(), where);
  if (!member) return member.error();
  if (!grown) return member->read(rows.value(handle.index), value);
  std::vector<std::byte> row(grown->type->size);
  convert(*grown->type, row.data(), type(), rows.value(handle.index));
  return member->read(row.data(), value);
}

Result<RowHandle> AnyRows::insert() { return state_->insert_default(); }

Result<void> AnyRows::set_member(RowHandle handle, const Address& where, detail::Value value) {
  return state_->set_member(handle, where, value);
}

Result<void> AnyRows::read_member(RowHandle handle, const Address& where,
                                  detail::Value value) const {
  return state_->read_member(handle, where, value);
}

}  // namespace ferry
