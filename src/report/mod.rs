//! The project report and the channel map.
