//! Pull-request reviews.
