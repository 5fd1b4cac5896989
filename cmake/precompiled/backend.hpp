#pragma once

#include "standard.hpp"

#include "backends/backend.hpp"
#include "errors/fail.hpp"
#include "image/format_conversion.hpp"
#include "selection/text.hpp"
#include "support/check.hpp"
#include "support/optimisations.hpp"
#include "support/shared_library.hpp"
#include "support/text.hpp"
