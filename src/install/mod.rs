//! Hooks, CI files and the build step.
