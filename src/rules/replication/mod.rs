//! RP: replication wiring.
