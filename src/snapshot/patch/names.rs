//! File names as diff headers spell them.

use crate::source::{FileKind, file_name};

/// One `---` or `+++` line.
pub(super) struct Side {
    pub name: String,
    /// Whether it is marked the way that diff tools mark a file which does not exist.
    pub is_absent: bool,
}

impl Side {
    pub fn parse(line: &[u8]) -> Self {
        let end = memchr::memchr(b'\t', line).or_else(|| date_start(line)).unwrap_or(line.len());
        let (name, stamp) = (unquoted(line[..end].trim_ascii_end()), line[end..].trim_ascii());
        let marks = ["1970-01-01 ", "1969-12-31 ", "(nonexistent)", "(revision 0)"];
        Self { is_absent: name == "/dev/null" || marks.iter().any(|mark| stamp.starts_with(mark.as_bytes())), name }
    }

    /// Both sides, without the customary `a/` and `b/`.
    pub fn parse_pair(old: &[u8], new: &[u8]) -> (Self, Self) {
        let (mut old, mut new) = (Self::parse(old), Self::parse(new));
        let bare = |side: &Self, prefix| {
            side.name.strip_prefix(prefix).or(side.is_absent.then_some(&side.name)).map(str::to_owned)
        };
        if let Some(names) = bare(&old, "a/").zip(bare(&new, "b/")) {
            (old.name, new.name) = names;
        }
        (old, new)
    }
}

/// Mail and web pages turn the tab before a date into spaces.
fn date_start(line: &[u8]) -> Option<usize> {
    line.windows(12).position(|window| {
        matches!(window, [b' ', b'1' | b'2', _, _, _, b'-' | b'/', _, _, b'-' | b'/', _, b'0'..=b'9', b' '])
    })
}

/// Whether the extension is one that uelint reads. Folders only count once the file is found.
pub(super) fn is_read(name: &str) -> bool {
    FileKind::of(file_name(name)).is_some()
}

/// The new name on a `diff --git` line. Spaces are not quoted there, so the split is where both halves agree.
pub(super) fn from_git_header(header: &[u8]) -> Option<String> {
    let below_prefix = |name: &str| name.split_once('/').map(|(_, rest)| rest.to_owned());
    let splits = || memchr::memchr_iter(b' ', header).take(200);
    let halves = || splits().map(|at| (unquoted(&header[..at]), unquoted(&header[at + 1..])));
    let agreed = |(old, new): (String, String)| match old == new {
        true => Some(new),
        false => below_prefix(&new).filter(|new| below_prefix(&old).as_ref() == Some(new)),
    };
    halves().find_map(agreed).or_else(|| halves().find_map(|(_, new)| new.strip_prefix("b/").map(str::to_owned)))
}

/// The new name in `old and new differ`.
pub(super) fn from_binary_notice(pair: &[u8]) -> Option<String> {
    let pair = pair.strip_suffix(b" differ")?;
    let middle = memchr::memmem::find_iter(pair, b" and ").min_by_key(|at| at.abs_diff(pair.len() / 2))?;
    Some(unquoted(&pair[middle + " and ".len()..]))
}

/// A name with C quoting undone, in the form of [`normalised`].
pub(super) fn unquoted(name: &[u8]) -> String {
    let [b'"', quoted @ .., b'"'] = name else { return normalised(&String::from_utf8_lossy(name)) };
    let (mut bytes, mut rest) = (Vec::new(), quoted);
    loop {
        let (byte, length) = match rest {
            [] => return normalised(&String::from_utf8_lossy(&bytes)),
            [b'\\', high @ b'0'..=b'3', middle @ b'0'..=b'7', low @ b'0'..=b'7', ..] => {
                ((high - b'0') << 6 | (middle - b'0') << 3 | (low - b'0'), 4)
            }
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', escaped @ (b'"' | b'\\'), ..] => (*escaped, 2),
            [byte, ..] => (*byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// With `/` for `\`, and a depot path without its revision and escapes.
pub(super) fn normalised(name: &str) -> String {
    if name.starts_with("//") {
        let path = name.split(['#', '@']).next().unwrap_or(name);
        return path.replace("%40", "@").replace("%23", "#").replace("%2A", "*").replace("%25", "%");
    }
    name.trim_start_matches(r"\\?\").replace('\\', "/").trim_start_matches("./").to_owned()
}
