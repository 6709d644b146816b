// The C API's materials, tables and lists, on any graphics API.
#include "c/list_edits.hpp"
#include "resources/access.hpp"

using namespace ferry;
using namespace ferry::c;
using detail::Access;

void ferry_material_destroy(FerryMaterial* material) { delete material; }
void ferry_table_destroy(FerryTable* table) { delete table; }
void ferry_list_destroy(FerryList* list) { delete list; }

FerryMaterial* ferry_material_create(const FerryLayout* layout, FerryError* error) {
  if (layout == nullptr) return no_handle(__func__, "layout", error);
  return handle_or_report(layout->create_material(), error);
}

FerryMaterial* ferry_material_copy(const FerryMaterial* material, FerryError* error) {
  if (material == nullptr) return no_handle(__func__, "material", error);
  return new FerryMaterial(*material);
}

FerryResult ferry_material_set(FerryMaterial* material, FerryAddress where, FerryScalar scalar,
                               const void* data, size_t count, FerryError* error) {
  if (material == nullptr) return report(lacks(__func__, "material"), error);
  return report(with_value(where, scalar, data, count,
                           [&](const Address& member, detail::Value value) {
                             return Access::assign(material->material, member, value);
                           }),
                error);
}

FerryResult ferry_material_get(const FerryMaterial* material, FerryAddress where,
                               FerryScalar scalar, void* data, size_t count, FerryError* error) {
  if (material == nullptr) return report(lacks(__func__, "material"), error);
  return report(with_value(where, scalar, data, count,
                           [&](const Address& member, detail::Value value) {
                             return Access::read_value(material->material, member, *value.type,
                                                       data);
                           }),
                error);
}

FerryResult ferry_material_begin_edit(FerryMaterial* material, FerryError* error) {
  if (material == nullptr) return report(lacks(__func__, "material"), error);
  return report(material->material.begin_edit(), error);
}

FerryResult ferry_material_end_edit(FerryMaterial* material, FerryError* error) {
  if (material == nullptr) return report(lacks(__func__, "material"), error);
  return report(material->material.end_edit(), error);
}

FerryResult ferry_material_set_name(FerryMaterial* material, const char* name, FerryError* error) {
  if (material == nullptr) return report(lacks(__func__, "material"), error);
  if (name == nullptr) return report(lacks(__func__, "name"), error);
  return report(material->material.set_name(name), error);
}

size_t ferry_material_get_name(const FerryMaterial* material, char* name, size_t size) {
  const std::string whole = material != nullptr ? material->material.name() : "";
  if (name != nullptr && size != 0) name[whole.copy(name, size - 1)] = '\0';
  return whole.size();
}

FerryResult ferry_material_check(const FerryMaterial* material, const FerryLayout* layout,
                                 FerryError* error) {
  if (material == nullptr) return report(lacks(__func__, "material"), error);
  if (layout == nullptr) return report(lacks(__func__, "layout"), error);
  return report(layout->any().check(material->material), error);
}

FerryTable* ferry_table_create(const FerryLayout* layout, FerryAddress block, FerryError* error) {
  if (layout == nullptr) return no_handle(__func__, "layout", error);
  if (is_null(block)) return no_handle(__func__, "path and no id", error);
  return handle_or_report(layout->create_table(address_of(block)), error);
}

FerryResult ferry_table_insert(FerryTable* table, FerryRow* row, FerryError* error) {
  if (table == nullptr) return report(lacks(__func__, "table"), error);
  if (row == nullptr) return report(lacks(__func__, "place for the row"), error);
  const auto inserted = table->rows.insert();
  *row = inserted ? c_row_of(*inserted) : FerryRow{};
  return report(inserted, error);
}

FerryResult ferry_table_erase(FerryTable* table, FerryRow row, FerryError* error) {
  if (table == nullptr) return report(lacks(__func__, "table"), error);
  return report(table->rows.erase(row_of(row)), error);
}

FerryResult ferry_table_set(FerryTable* table, FerryRow row, FerryAddress where, FerryScalar scalar,
                            const void* data, size_t count, FerryError* error) {
  if (table == nullptr) return report(lacks(__func__, "table"), error);
  return report(with_value(where, scalar, data, count,
                           [&](const Address& member, detail::Value value) {
                             return Access::set_member(table->rows, row_of(row), member, value);
                           }),
                error);
}

FerryResult ferry_table_get(const FerryTable* table, FerryRow row, FerryAddress where,
                            FerryScalar scalar, void* data, size_t count, FerryError* error) {
  if (table == nullptr) return report(lacks(__func__, "table"), error);
  return report(with_value(where, scalar, data, count,
                           [&](const Address& member, detail::Value value) {
                             return Access::read_member(table->rows, row_of(row), member, value);
                           }),
                error);
}

FerryList* ferry_list_create(const FerryLayout* layout, const FerryTable* table, FerryOrder order,
                             FerryError* error) {
  if (layout == nullptr) return no_handle(__func__, "layout", error);
  if (table == nullptr) return no_handle(__func__, "table", error);
  const Result<DrawList> made =
      order > FERRY_ORDER_ANY
          ? unknown("FerryOrder", order)
          : layout->create_list(table->rows,
                                order == FERRY_ORDER_ANY ? Order::any : Order::as_given);
  return report(made, error) ? nullptr : new FerryList{*made, layout->api};
}

FerryResult ferry_list_insert(FerryList* list, FerryMesh mesh, const FerryMaterial* material,
                              FerryRow row, FerryListDraw* draw, FerryError* error) {
  if (list == nullptr) return report(lacks(__func__, "list"), error);
  return report(list->list.insert(mesh_of(mesh), row_of(row), material_or_none(material)), draw,
                error);
}

FerryResult ferry_list_set(FerryList* list, FerryListDraw draw, FerryMesh mesh,
                           const FerryMaterial* material, FerryRow row, FerryError* error) {
  if (list == nullptr) return report(lacks(__func__, "list"), error);
  return report(
      list->list.set({row_of(draw.place)}, mesh_of(mesh), row_of(row), material_or_none(material)),
      error);
}

FerryResult ferry_list_erase(FerryList* list, FerryListDraw draw, FerryError* error) {
  if (list == nullptr) return report(lacks(__func__, "list"), error);
  return report(list->list.erase({row_of(draw.place)}), error);
}

FerryResult ferry_list_replace(FerryList* list, const FerryMaterial* before,
                               const FerryMaterial* after, uint32_t* count, FerryError* error) {
  if (list == nullptr) return report(lacks(__func__, "list"), error);
  if (before == nullptr || after == nullptr) return report(lacks(__func__, "material"), error);
  return report(list->list.replace(before->material, after->material), count, error);
}
