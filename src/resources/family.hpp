// Programs that share their blocks, materials and tables, across reloads.
#pragma once

#include <ferry/resources/layout.hpp>

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "plan/program_layout.hpp"
#include "resources/backend.hpp"
#include "resources/material_object.hpp"
#include "resources/material_table.hpp"
#include "resources/table_format.hpp"

namespace ferry {

/// What the host declared, and the layouts that its shaders and their reloads made of that. Every
/// layout gives a block the same id. Safe on any thread.
class Family {
 public:
  Family(std::shared_ptr<Backend> device, std::vector<BlockDeclaration> blocks)
      : backend(std::move(device)), declarations(own(std::move(blocks))) {}
  Family(const Family&) = delete;
  Family& operator=(const Family&) = delete;
  virtual ~Family() = default;

  /// Makes `layout` the newest, unless it has a table's block and the table's type does not fill
  /// that. It counts as held while a copy of the result lives, which only layouts, programs and
  /// open recorders may keep. The first layout brings the family's `defaults`, and must take them
  /// all.
  Result<std::shared_ptr<const FamilyLayout>> publish(const std::shared_ptr<FamilyLayout>& layout,
                                                      std::span<const ObjectBinding> defaults);

  /// Of the layouts that are held; null if none is.
  [[nodiscard]] std::shared_ptr<const FamilyLayout> newest() const;
  [[nodiscard]] bool is_held(std::uint64_t generation) const;
  /// Whether a later layout is held. It takes no lock if none was ever made.
  [[nodiscard]] bool is_outgrown(const FamilyLayout& layout) const;

  /// Has publish() check `table` for as long as it lives.
  void add_table(std::weak_ptr<const TableSource> table);

  const std::shared_ptr<Backend> backend;
  const std::vector<BlockDeclaration> declarations;
  /// Is taken before any other lock but `reloading`, while a material is converted to another
  /// layout.
  std::mutex converting;
  /// Is held throughout a reload, so that each has the members of all before it. The host's log
  /// is called meanwhile, and may itself reload.
  std::recursive_mutex reloading;

 private:
  struct Generation {
    std::uint64_t number;
    std::weak_ptr<const FamilyLayout> held;
  };

  mutable std::mutex mutex_;
  std::vector<Generation> generations_;
  std::atomic<std::uint64_t> last_generation_ = 0;
  std::vector<std::weak_ptr<const TableSource>> tables_;
  std::vector<std::shared_ptr<const MaterialObject>> defaults_;
};

/// One of a family's layouts, on its device. Each back end derives its own, with the API's layout
/// objects. It never changes once it is published.
class FamilyLayout : public ProgramLayout, public std::enable_shared_from_this<FamilyLayout> {
 public:
  explicit FamilyLayout(std::shared_ptr<Family> of)
      : family(std::move(of)), backend(*family->backend) {}

  /// The default of an array's element 0, which fills the elements that nobody gave. It may be
  /// null.
  [[nodiscard]] const Descriptor* array_default(std::uint32_t resource) const;

  const std::shared_ptr<Family> family;
  Backend& backend;
  /// Its number in the family, from 1.
  std::uint64_t generation = 0;
  /// Expires when no program and no recorder is left to draw with it.
  std::weak_ptr<const FamilyLayout> held;
  /// Null without a material_layout.
  std::unique_ptr<MaterialTable> material_table;
  /// The objects that materials and recorders start with.
  std::vector<BoundObject> defaults;
  /// How many programs it was made with.
  std::size_t program_count = 0;
  /// What AnyLayout::blocks() gave for each plan.
  mutable std::mutex listings_mutex;
  mutable std::map<const ProgramPlan*, std::vector<BlockInfo>> listings;
};

/// What stands behind a Program. Each back end derives its own, with the shaders' code.
struct ProgramState {
  /// The layout owns it.
  const ProgramPlan* plan = nullptr;
  std::vector<BlockRoute> routes;
};

/// Fails with invalid_argument unless `program` is the layout of a program on that device.
Result<void> check_owner(const std::shared_ptr<const FamilyLayout>& program,
                         const Backend& backend);

/// The same, and unless programs can be added to it.
Result<void> check_open(const std::shared_ptr<const FamilyLayout>& layout, const Backend& backend);

/// These two are check_owner() for Context::reload() and reload_family(), each of which refuses
/// the other's programs.
Result<void> check_reloads_alone(const std::shared_ptr<const FamilyLayout>& layout,
                                 const Backend& backend);
Result<void> check_reloads_together(const std::shared_ptr<const FamilyLayout>& layout,
                                    const Backend& backend);

}  // namespace ferry
