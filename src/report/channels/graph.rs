//! Channels as a graph for Graphviz and for Mermaid: publisher, to channel, to listener.

use std::collections::{BTreeMap, BTreeSet};

use super::{Channel, Channels, party};
use crate::output::escape::terminal;
use crate::survey::{EndpointSummary, Role};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Channel,
    MarkedChannel,
    RunTime,
    Cpp,
    Blueprint,
}

#[derive(Default)]
struct Graph {
    /// Each node's kind and the lines of its label.
    nodes: Vec<(Kind, Vec<String>)>,
    /// Assets in different folders may share a name, so their path tells them apart.
    parties: BTreeMap<(Kind, String), usize>,
    /// From, to, and whether the listener is a parent channel's.
    edges: BTreeSet<(usize, usize, bool)>,
}

impl Graph {
    fn new(channels: &Channels) -> Self {
        let mut graph = Self::default();
        for channel in &channels.named {
            let kind = if channel.marks.is_empty() { Kind::Channel } else { Kind::MarkedChannel };
            let node = graph.add(kind, label(channel));
            channel.endpoints().for_each(|end| graph.connect(node, end, channel.heard_through(end).is_some()));
        }
        // One node for each: a shared one would suggest that these endpoints reach each other.
        for end in channels.shown_at_run_time() {
            let lines = ["(chosen at run time)".to_owned()].into_iter().chain(end.payload.clone());
            let node = graph.add(Kind::RunTime, lines.collect());
            graph.connect(node, end, false);
        }
        graph
    }

    fn add(&mut self, kind: Kind, label: Vec<String>) -> usize {
        self.nodes.push((kind, label));
        self.nodes.len() - 1
    }

    fn connect(&mut self, channel: usize, end: &EndpointSummary, is_indirect: bool) {
        let key = match end.is_blueprint {
            true => (Kind::Blueprint, end.site.location.path.clone()),
            false => (Kind::Cpp, party(end).to_owned()),
        };
        let node = self.parties.get(&key).copied().unwrap_or_else(|| self.add(key.0, vec![party(end).to_owned()]));
        self.parties.insert(key, node);
        let (from, to) = if end.role == Role::Publish { (node, channel) } else { (channel, node) };
        self.edges.insert((from, to, is_indirect));
    }
}

fn label(channel: &Channel) -> Vec<String> {
    let lines = [channel.name.to_owned(), channel.payloads().join(", "), channel.mark_labels()];
    lines.into_iter().filter(|line| !line.is_empty()).collect()
}

pub(crate) fn dot(channels: &Channels) -> String {
    let graph = Graph::new(channels);
    let mut out = "digraph channels {\n  rankdir=LR;\n  node [fontname=\"Helvetica\"];\n".to_owned();
    for (index, (kind, lines)) in graph.nodes.iter().enumerate() {
        let look = match kind {
            Kind::Channel => "shape=ellipse",
            Kind::MarkedChannel => "shape=ellipse, color=red, penwidth=2",
            Kind::RunTime => "shape=ellipse, style=dashed",
            Kind::Cpp => "shape=box",
            Kind::Blueprint => "shape=box, style=\"rounded,filled\", fillcolor=lightblue",
        };
        let escape = |line: &String| terminal(line).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
        out +=
            &format!("  n{index} [label=\"{}\", {look}];\n", lines.iter().map(escape).collect::<Vec<_>>().join("\\n"));
    }
    for (from, to, is_indirect) in graph.edges {
        out += &format!("  n{from} -> n{to}{};\n", if is_indirect { " [style=dashed]" } else { "" });
    }
    out + "}\n"
}

pub(crate) fn mermaid(channels: &Channels) -> String {
    let graph = Graph::new(channels);
    let mut out = "flowchart LR\n".to_owned();
    for (index, (kind, lines)) in graph.nodes.iter().enumerate() {
        let (open, close) = match kind {
            Kind::Channel => ("([", "])"),
            Kind::MarkedChannel => ("([", "]):::marked"),
            Kind::RunTime => ("([", "]):::runtime"),
            Kind::Cpp => ("[", "]"),
            Kind::Blueprint => ("(", "):::blueprint"),
        };
        let label = lines.iter().map(|line| mermaid_text(line)).collect::<Vec<_>>().join("<br>");
        out += &format!("  n{index}{open}\"{label}\"{close}\n");
    }
    for (from, to, is_indirect) in graph.edges {
        out += &format!("  n{from} {} n{to}\n", if is_indirect { "-.->" } else { "-->" });
    }
    out + "  classDef marked stroke:#d1242f,stroke-width:2px\n  classDef runtime stroke-dasharray:4\n  \
           classDef blueprint fill:#cfe8ff,color:#000\n"
}

/// Mermaid reads HTML, Markdown and directives inside a label, so all else becomes an entity.
fn mermaid_text(text: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || " .,_-()".contains(letter);
    text.chars()
        .map(|letter| if is_plain(letter) { letter.to_string() } else { format!("#{};", letter as u32) })
        .collect()
}
