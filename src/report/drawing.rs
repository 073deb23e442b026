//! Boxes and arrows, which the template turns into SVG.

use serde::Serialize;

/// Of the 12px monospace font that the pictures use.
pub(super) const CHAR_WIDTH: f32 = 7.25;
pub(super) const NODE_HEIGHT: u32 = 24;

#[derive(Serialize)]
pub(super) struct Drawing {
    width: u32,
    height: u32,
    pub nodes: Vec<Node>,
    pub arrows: Vec<Arrow>,
}

#[derive(Default, Serialize)]
pub(super) struct Node {
    pub class: &'static str,
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
    pub lines: Vec<Line>,
    pub tooltip: Vec<String>,
    pub is_indirect: bool,
    pub is_wrong: bool,
}

/// Text at an offset within its node.
#[derive(Serialize)]
pub(super) struct Line {
    pub class: &'static str,
    pub text: String,
    pub x: u32,
    pub y: u32,
}

#[derive(Serialize)]
pub(super) struct Arrow {
    pub path: String,
    pub is_indirect: bool,
    pub is_wrong: bool,
}

impl Drawing {
    pub fn new(width: u32, height: u32) -> Self {
        Self { width, height, nodes: Vec::new(), arrows: Vec::new() }
    }

    /// Adds `node` with the arrow that leads to or from it.
    pub fn attach(&mut self, node: Node, path: String) {
        if node.class != "absent" {
            self.arrows.push(Arrow { path, is_indirect: node.is_indirect, is_wrong: node.is_wrong });
        }
        self.nodes.push(node);
    }
}

impl Node {
    pub fn labelled(class: &'static str, text: &str, width: u32) -> Self {
        let lines = vec![Line { class: "name", text: shortened(text, width - 20), x: 10, y: 16 }];
        Self { class, width, height: NODE_HEIGHT, lines, tooltip: vec![text.to_owned()], ..Self::default() }
    }

    pub fn right(&self) -> u32 {
        self.x + self.width
    }

    pub fn middle(&self) -> u32 {
        self.y + self.height / 2
    }
}

/// Cuts the middle out of a text that is too wide: names differ most at their ends.
pub(super) fn shortened(text: &str, width: u32) -> String {
    let (letters, room) = (text.chars().collect::<Vec<_>>(), (width as f32 / CHAR_WIDTH) as usize);
    if letters.len() <= room {
        return text.to_owned();
    }
    let head = room / 3;
    letters[..head].iter().chain(&['…']).chain(&letters[letters.len() + head + 1 - room..]).collect()
}
