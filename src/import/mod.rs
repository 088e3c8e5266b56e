//! Reading models and levels from files.
