// tinygltf takes a property of the wrong type for an absent one, and follows any index. So the JSON
// is checked before tinygltf sees it.
#pragma once

#include <nlohmann/json_fwd.hpp>

namespace ferry::tool::scene::gltf {

/// Refuses a document that is not glTF 2, that requires an extension which we lack, or in which a
/// property that the loader reads is missing, has the wrong type or refers to nothing. Integers
/// written as 1.0, which glTF allows, become 1.
void check_schema(nlohmann::json& document);

}  // namespace ferry::tool::scene::gltf
