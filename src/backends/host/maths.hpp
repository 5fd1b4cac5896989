#pragma once

// The functions of image/host_maths.hpp. They are SLEEF's, which Debian and conda-forge ship only as a shared library.
// libfalx holds a copy of that file and loads it from memory, so that a built program needs no other.

namespace falx::backends::host {

/// Loads SLEEF, which takes about 2 ms, if any unit has registered that it calls those functions. This must precede
/// their calls. It cannot wait for the first call, which a worker may make while a library's constructor waits for it
/// and holds the dynamic linker's lock. If SLEEF cannot be loaded, only such a call stops the program. Any thread may
/// call this, any number of times.
void load_maths();

} // namespace falx::backends::host
