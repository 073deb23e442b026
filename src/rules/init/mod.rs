//! IN: character initialisation.
