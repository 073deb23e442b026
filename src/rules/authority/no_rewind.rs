use crate::engine;
use crate::facts::Marker;
use crate::model::bus::Graph;
use crate::model::{Expr, Func, Project};
use crate::rules::Reporter;
use crate::survey::RpcKind;

pub(in crate::rules) fn check<'p>(graph: &Graph<'p>, report: &mut Reporter<'p>) {
    let project = graph.project;
    if project.files_marked(Marker::PositionHistory).next().is_some() {
        return;
    }
    let callbacks = project
        .target_data_callbacks()
        .into_iter()
        .filter(|callback| callback.with_helpers().any(|function| function.mentions_any(engine::CLIENT_HIT_WORDS)));
    let mut entries: Vec<_> = callbacks.chain(hit_reporting_rpcs(project)).collect();
    entries.sort_by_key(|entry| entry.id());
    entries.dedup();
    if let Some(&first) = entries.first() {
        report
            .at(first, "server-side rewind", format!("`{}` accepts hits from clients, and the server keeps no history of positions to check them against", first.symbol()))
            .help("record recent hit boxes and trace again at the shot's time, or at least bound range and line of sight")
            .all_related(entries.iter().copied(), "also accepted here");
    }
}

/// Server RPCs that are told of a hit and deal its damage without tracing.
fn hit_reporting_rpcs<'p>(project: &'p Project<'p>) -> Vec<Func<'p>> {
    let dealers = engine::DAMAGE_CALLS
        .iter()
        .flat_map(|(name, _)| project.functions_mentioning(name))
        .filter(|function| function.calls().any(|call| call.damage_amount().is_some()));
    let is_hit = |rpc: &Func<'p>| {
        rpc.parameters().iter().any(|parameter| {
            parameter.ty.mentions(engine::HIT_RESULT) || (parameter.name.contains("Hit") && !parameter.ty.is("bool"))
        })
    };
    let callers = dealers.flat_map(|dealer| {
        dealer
            .callers_through(|used| used.is_immediate() && Expr::sent_rpc(used.site).is_none())
            .take_while(|path| path.steps.len() <= 2)
    });
    callers
        .map(|path| path.start)
        .filter(|rpc| rpc.rpc_kind() == Some(RpcKind::Server) && is_hit(rpc) && !rpc.traces())
        .collect()
}
