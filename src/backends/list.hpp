#pragma once

/// The list of back ends. Each `name` has a folder of that name, whose descriptor.cpp defines `name::descriptor`. A
/// BACKEND also defines `name::discover` in its discovery.cpp. A NAME_ONLY has no devices: settings merely accept its
/// name.
#define FALX_BACKENDS(BACKEND, NAME_ONLY)                                                                              \
  BACKEND(cuda)                                                                                                        \
  BACKEND(hip)                                                                                                         \
  BACKEND(host)                                                                                                        \
  NAME_ONLY(level_zero)                                                                                                \
  BACKEND(opencl)
