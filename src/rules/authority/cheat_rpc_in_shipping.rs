use crate::engine;
use crate::finding::Level;
use crate::model::{Expr, Func};
use crate::rules::{Patch, Reporter};
use crate::survey::RpcKind;
use crate::syntax::body::Kind;

pub(in crate::rules) fn check<'p>(rpc: Func<'p>, report: &mut Reporter<'p>) {
    if rpc.rpc_kind() != Some(RpcKind::Server) {
        return;
    }
    let reached = rpc.callees_through(Expr::helper).take_while(|(_, path)| path.steps.len() <= 2);
    let mut cheats: Vec<Vec<Expr<'p>>> = reached
        .flat_map(|(function, path)| {
            function.calls().filter(|call| is_cheat(*call)).map(move |call| path.ending_in(call).collect())
        })
        .collect();
    cheats.sort_by_key(|calls| calls.iter().any(|call| call.is_in_shipping() != Some(true)));
    let Some(calls) = cheats.first() else { return };
    let what = if calls.last().is_some_and(|call| call.is_named_any(engine::CONSOLE_CALLS)) {
        "a console command"
    } else {
        "a cheat"
    };
    // Shipping builds create no cheat manager, and an authorised command is a feature.
    let is_gated = calls.iter().any(|call| call.guards().any(|guard| guard.condition.derives_from(&is_permission)));
    let ships = calls.iter().all(|call| call.is_in_shipping() == Some(true));
    if ships && !is_gated {
        report
            .in_code(calls[0], format!("any client can make the server run {what} through `{}`, in Shipping too", rpc.name()))
            .help("put the body inside `#if !UE_BUILD_SHIPPING`; the declaration must stay outside, or the header tool rejects it")
            .calls(calls)
            .patch(Patch::needs_review().wrap_body(rpc, "#if !UE_BUILD_SHIPPING", "#endif"));
    } else {
        let safeguard = if ships { "behind a run-time test" } else { "in builds that keep this code" };
        report
            .in_code(calls[0], format!("`{}` lets a client run {what} {safeguard}; the RPC itself ships", rpc.name()))
            .level(Level::Note)
            .help("make sure that no public server runs a build in which this passes")
            .calls(calls);
    }
}

fn is_cheat(call: Expr<'_>) -> bool {
    let is_fixed = |command: Expr<'_>| matches!(command.source().kind(), Kind::Text(_));
    let is_console = call.is_named_any(engine::CONSOLE_CALLS)
        && call.declared().is_none()
        && !call.arguments().any(is_fixed)
        && call.arguments().any(|argument| argument.derives_from(&|part| part.parameter_index().is_some()));
    let is_on_manager = || {
        call.receiver().is_some_and(|receiver| engine::CHEAT_CLASSES.iter().any(|class| receiver.is_instance_of(class)))
            && call.is_discarded()
    };
    is_console || call.is_named_any(engine::CHEAT_SWITCHES) || is_on_manager()
}

fn is_permission(part: Expr<'_>) -> bool {
    part.local().is_none()
        && part.name() != "CheatManager"
        && crate::rules::names::has_word(
            part.name(),
            &["Admin", "Allow", "Allowed", "Authorized", "Permission", "Whitelist", "Developer", "Editor"],
        )
}
