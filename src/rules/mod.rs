//! The rules.

use crate::finding::RuleInfo;

/// Every rule, in the order of the manual.
pub(crate) fn catalog() -> Vec<&'static RuleInfo> {
    Vec::new()
}
