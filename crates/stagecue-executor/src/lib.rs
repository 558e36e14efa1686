//! A frame-tick executor.
