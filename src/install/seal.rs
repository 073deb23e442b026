//! A checksum in the header of a file that we write, by which any later release knows that nobody has edited it.
//!
//! The header is a comment: `<kind> <format version> <checksum>`. The checksum is the XXH3 of the text, with LF
//! line endings and with the placeholder in its place.

use xxhash_rust::xxh3::xxh3_64;

const PLACEHOLDER: &str = "@SEAL@";

/// The header of a file that we wrote.
pub(super) struct Seal {
    pub format: u32,
    pub is_intact: bool,
}

pub(super) fn seal(text: &str) -> String {
    text.replacen(PLACEHOLDER, &checksum(text), 1)
}

/// `None` for somebody else's file.
pub(super) fn read_seal(text: &str, kind: &str) -> Option<Seal> {
    text.lines().take(2).find_map(|line| match line.split(' ').collect::<Vec<_>>()[..] {
        [_, word, format, sum] if word == kind => {
            Some(Seal { format: format.parse().ok()?, is_intact: checksum(&text.replacen(sum, PLACEHOLDER, 1)) == sum })
        }
        _ => None,
    })
}

fn checksum(text: &str) -> String {
    format!("{:016x}", xxh3_64(text.as_bytes()))
}

/// Replaces each `@NAME@` in one pass, so that a value is never searched for names.
pub(super) fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let Some(((name, value), others)) = values.split_first() else { return template.to_owned() };
    template.split(&format!("@{name}@")).map(|piece| fill(piece, others)).collect::<Vec<_>>().join(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_breaks_the_seal() {
        let sealed = seal("# kind 3 @SEAL@\nbody\n");
        assert!(read_seal(&sealed, "kind").is_some_and(|seal| seal.is_intact && seal.format == 3));
        assert!(read_seal(&format!("{sealed}more\n"), "kind").is_some_and(|seal| !seal.is_intact));
        assert!(read_seal(&sealed, "other").is_none());
    }

    #[test]
    fn a_value_that_looks_like_a_name_stays_as_it_is() {
        assert_eq!(fill("@A@ @B@", &[("A", "@B@"), ("B", "@A@")]), "@B@ @A@");
    }
}
