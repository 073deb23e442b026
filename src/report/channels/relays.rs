//! The listen-then-broadcast graph, and which of its edges lie on a reported cycle.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use super::{Channel, Mark};
use crate::survey::Survey;

/// A message on `from` causes one on `to`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::report) struct Relay<'a> {
    pub from: &'a str,
    pub to: &'a str,
    pub is_in_cycle: bool,
}

/// A finding names one channel of its cycle; this marks the others too. A loop that no finding names stays unmarked,
/// since the rule knows of re-entry flags and this graph does not.
pub(super) fn trace<'a>(by_key: &mut BTreeMap<String, Channel<'a>>, survey: &Survey) -> Vec<Relay<'a>> {
    let graph = graph(by_key, survey);
    let mut cycle_of = BTreeMap::new();
    for (index, members) in kosaraju_scc(&graph).into_iter().enumerate() {
        let is_reported = |name: &&str| by_key[&name.to_lowercase()].marks.contains(&Mark::Cycle);
        if members.iter().any(is_reported) {
            cycle_of.extend(members.into_iter().map(|name| (name, index)));
        }
    }
    for channel in by_key.values_mut().filter(|channel| cycle_of.contains_key(channel.name)) {
        channel.marks.insert(Mark::Cycle);
    }
    let is_in_cycle = |from, to| cycle_of.get(from).is_some_and(|cycle| cycle_of.get(to) == Some(cycle));
    let relays = graph.all_edges().map(|(from, to, ())| Relay { from, to, is_in_cycle: is_in_cycle(from, to) });
    relays.collect::<BTreeSet<_>>().into_iter().collect()
}

fn graph<'a>(by_key: &BTreeMap<String, Channel<'a>>, survey: &Survey) -> DiGraphMap<&'a str, ()> {
    let name = |spelling: &str| by_key.get(&spelling.to_lowercase()).map(|channel| channel.name);
    let mut graph: DiGraphMap<_, ()> =
        survey.relays.iter().filter_map(|(from, to)| Some((name(from)?, name(to)?))).collect();
    // A chain goes on where a relay listens to a parent of the channel that another relay broadcasts.
    for channel in by_key.values() {
        for parent in channel.listeners.iter().filter_map(|listener| name(channel.heard_through(listener)?)) {
            if graph.contains_node(channel.name) && graph.neighbors(parent).next().is_some() {
                graph.add_edge(channel.name, parent, ());
            }
        }
    }
    graph
}
