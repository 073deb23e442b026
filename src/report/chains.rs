//! Lays out the channels that relays join: a column for each connected set, with its arrows as arcs.

use std::collections::BTreeMap;

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::{DiGraphMap, UnGraphMap};
use serde::Serialize;

use super::channels::Relay;
use super::drawing::{Arrow, Drawing, NODE_HEIGHT, Node};

const BOX_WIDTH: u32 = 290;
const ARC_ROOM: u32 = 50;
const PITCH: u32 = NODE_HEIGHT + 14;

#[derive(Serialize)]
pub(super) struct Chain {
    has_cycle: bool,
    /// From, to, and whether the step lies on a cycle.
    steps: Vec<(String, String, bool)>,
    drawing: Drawing,
}

/// Those with a cycle come first.
pub(super) fn chains(relays: &[Relay]) -> Vec<Chain> {
    let joined: UnGraphMap<&str, ()> = relays.iter().map(|relay| (relay.from, relay.to)).collect();
    let sets = kosaraju_scc(&joined).into_iter().enumerate();
    let set_of: BTreeMap<&str, usize> =
        sets.flat_map(|(set, names)| names.into_iter().map(move |name| (name, set))).collect();
    let mut by_set: BTreeMap<usize, Vec<Relay>> = BTreeMap::new();
    relays.iter().for_each(|relay| by_set.entry(set_of[relay.from]).or_default().push(*relay));
    let mut chains: Vec<Chain> = by_set.values().map(|relays| chain(relays)).collect();
    chains.sort_by(|left, right| (!left.has_cycle, &left.steps).cmp(&(!right.has_cycle, &right.steps)));
    chains
}

fn chain(relays: &[Relay]) -> Chain {
    let graph: DiGraphMap<&str, ()> = relays.iter().map(|relay| (relay.from, relay.to)).collect();
    // Causes stand above their effects, so only a loop has an arrow that points up.
    let order: Vec<&str> = kosaraju_scc(&graph).into_iter().rev().flatten().collect();
    let row_of: BTreeMap<&str, u32> = order.iter().copied().zip(0..).collect();
    let mut drawing = Drawing::new(BOX_WIDTH + ARC_ROOM, order.len() as u32 * PITCH - (PITCH - NODE_HEIGHT));
    for name in order {
        let is_wrong = relays.iter().any(|relay| relay.is_in_cycle && relay.from == name);
        drawing.nodes.push(Node { y: row_of[name] * PITCH, is_wrong, ..Node::labelled("hub", name, BOX_WIDTH) });
    }
    for relay in relays {
        let path = arrow_path(row_of[relay.from], row_of[relay.to]);
        drawing.arrows.push(Arrow { path, is_indirect: false, is_wrong: relay.is_in_cycle });
    }
    let steps = relays.iter().map(|relay| (relay.from.to_owned(), relay.to.to_owned(), relay.is_in_cycle)).collect();
    Chain { has_cycle: relays.iter().any(|relay| relay.is_in_cycle), steps, drawing }
}

fn arrow_path(from: u32, to: u32) -> String {
    if to == from + 1 {
        return format!("M{} {}V{}", BOX_WIDTH / 2, from * PITCH + NODE_HEIGHT, to * PITCH);
    }
    let (start, end) = (from * PITCH + NODE_HEIGHT - 6, to * PITCH + 6);
    let reach = BOX_WIDTH + (28 + 7 * from.abs_diff(to)).min(ARC_ROOM * 5 / 4);
    format!("M{BOX_WIDTH} {start}C{reach} {start} {reach} {end} {BOX_WIDTH} {end}")
}
