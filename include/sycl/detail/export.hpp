#pragma once

/// Marks what libfalx exports. Everything else in it is hidden.
#define FALX_EXPORT __attribute__((visibility("default")))
