//! Adds and removes items in a JSON text, and leaves every other byte alone.
//!
//! serde keeps no positions, and Unreal's own reader accepts comments and trailing commas.

use crate::source::{Edit, Span};

const MAX_DEPTH: usize = 64;

/// A value, with its key where it is a member of an object.
#[derive(Debug)]
pub(super) struct Item {
    key: Option<Span>,
    value: Span,
    /// The offset of the comma after it.
    comma: Option<usize>,
    pub items: Vec<Item>,
}

/// The error is the offset at which `text` stops being a JSON object.
pub(super) fn parse(text: &[u8]) -> Result<Item, usize> {
    let mut reader = Reader { text, at: 0 };
    let root = reader.item(false, 0)?;
    match reader.peek() {
        None | Some(0) if root.opens_with(text, b'{') => Ok(root),
        _ => Err(reader.at),
    }
}

struct Reader<'a> {
    text: &'a [u8],
    at: usize,
}

impl Reader<'_> {
    /// The next byte that is neither white space nor part of a comment.
    fn peek(&mut self) -> Option<u8> {
        loop {
            let rest = self.text.get(self.at..)?;
            let past = |end: &[u8]| memchr::memmem::find(&rest[2..], end).map_or(rest.len(), |at| at + 2 + end.len());
            self.at += match rest {
                [b'/', b'/', ..] => past(b"\n"),
                [b'/', b'*', ..] => past(b"*/"),
                [byte, ..] if byte.is_ascii_whitespace() => 1,
                _ => return rest.first().copied(),
            };
        }
    }

    fn take(&mut self, byte: u8) -> Option<usize> {
        (self.peek() == Some(byte)).then(|| {
            self.at += 1;
            self.at - 1
        })
    }

    fn string(&mut self) -> Result<Span, usize> {
        let start = self.take(b'"').ok_or(self.at)?;
        loop {
            let byte = *self.text.get(self.at).ok_or(start)?;
            self.at += if byte == b'\\' { 2 } else { 1 };
            if byte == b'"' {
                return Ok(Span::new(start, self.at));
            }
        }
    }

    fn item(&mut self, has_key: bool, depth: usize) -> Result<Item, usize> {
        let key = has_key.then(|| self.string()).transpose()?;
        if has_key {
            self.take(b':').ok_or(self.at)?;
        }
        let first = self.peek().filter(|_| depth < MAX_DEPTH).ok_or(self.at)?;
        let (start, mut items) = (self.at, Vec::<Item>::new());
        match first {
            b'"' => drop(self.string()?),
            b'{' | b'[' => {
                self.at += 1;
                while self.take(if first == b'{' { b'}' } else { b']' }).is_none() {
                    if items.last().is_some_and(|last| last.comma.is_none()) {
                        return Err(self.at);
                    }
                    let item = self.item(first == b'{', depth + 1)?;
                    items.push(Item { comma: self.take(b','), ..item });
                }
            }
            _ => {
                let is_scalar = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
                self.at += self.text[start..].iter().take_while(is_scalar).count();
            }
        }
        if self.at == start {
            Err(start)
        } else {
            Ok(Item { key, value: Span::new(start, self.at), comma: None, items })
        }
    }
}

impl Item {
    pub fn opens_with(&self, text: &[u8], bracket: u8) -> bool {
        self.value_text(text).first() == Some(&bracket)
    }

    pub fn value_text<'a>(&self, text: &'a [u8]) -> &'a [u8] {
        &text[self.value.range()]
    }

    /// The index of a member. Unreal ignores the case of keys.
    pub fn position(&self, text: &[u8], name: &str) -> Option<usize> {
        let is_name = |key: Span| text[key.range()].eq_ignore_ascii_case(format!("\"{name}\"").as_bytes());
        self.items.iter().position(|item| item.key.is_some_and(is_name))
    }

    fn start(&self) -> usize {
        self.key.unwrap_or(self.value).start as usize
    }

    /// The white space before the item: a line break and the indentation, in most files.
    pub fn lead(&self, text: &[u8]) -> String {
        let before = &text[..self.start()];
        let space = String::from_utf8_lossy(&before[before.trim_ascii_end().len()..]);
        space[space.rfind('\n').unwrap_or(0)..].to_owned()
    }

    pub fn prepend(&self, text: &[u8], new: &str) -> Edit {
        match self.items.first() {
            Some(first) => insert(first.start(), format!("{new},{}", first.lead(text))),
            None => self.append(text, new),
        }
    }

    /// In an empty container the item goes right against the bracket.
    pub fn append(&self, text: &[u8], new: &str) -> Edit {
        match self.items.last() {
            Some(last) => insert(last.value.end as usize, format!(",{}{new}", last.lead(text))),
            None => insert(self.value.start as usize + 1, new.to_owned()),
        }
    }

    /// The exact reverse of [`Self::prepend`] and [`Self::append`].
    pub fn remove(&self, text: &[u8], index: usize) -> Vec<Edit> {
        let item = &self.items[index];
        let (start, end) = (item.start(), item.value.end as usize);
        let earlier_comma = index.checked_sub(1).and_then(|earlier| self.items[earlier].comma);
        let ranges = match (earlier_comma, item.comma) {
            (Some(comma), _) => vec![(comma, comma + 1), (start - item.lead(text).len(), end)],
            (None, Some(comma)) => {
                let after_space = text.len() - text[comma + 1..].trim_ascii_start().len();
                vec![(start, end), (comma, after_space)]
            }
            (None, None) => vec![(start, end)],
        };
        ranges.into_iter().map(|(start, end)| Edit { span: Span::new(start, end), text: Vec::new() }).collect()
    }
}

fn insert(offset: usize, text: String) -> Edit {
    Edit { span: Span::new(offset, offset), text: text.into_bytes() }
}
