#pragma once

#include "asset/target.h"
#include "backend/common/backend.h"

namespace lampc {

const Backend& get_backend(Language language);

}  // namespace lampc
