// Each of the libraries with which the search for the driver is tested.

extern "C" [[gnu::visibility("default")]] int driver_part() { return 7; }
