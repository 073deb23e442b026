use super::blueprint_authority_only::unguarded_change;
use super::guard_patch::guard;
use crate::engine;
use crate::finding::Level;
use crate::model::{Expr, Func, Origin, Seat, Write};
use crate::rules::Reporter;
use crate::rules::report::listed;
use crate::survey::RpcKind;

pub(in crate::rules) fn check<'p>(function: Func<'p>, report: &mut Reporter<'p>) {
    let writes: Vec<_> = function.replicated_writes().into_iter().filter(|write| is_unguarded(*write)).collect();
    let Some(first) = writes.first() else { return };
    if is_exempt(function) || unguarded_change(function).is_some() {
        return;
    }
    let origins = first.site.origins();
    let is_predicted = |origin: &&Origin<'p>| origin.path.steps.iter().any(|step| step.function.sends_to_server());
    let from = |seats: &[Seat]| origins.iter().find(|origin| seats.contains(&origin.seat));
    let is_told_by_server = |origin: &&Origin<'p>| origin.path.start.rpc_kind() == Some(RpcKind::Client);
    let by_design = from(&[Seat::Notify, Seat::Multicast])
        .or_else(|| origins.iter().find(|origin| is_told_by_server(origin) || is_predicted(origin)));
    let on_clients = from(&[Seat::Everywhere, Seat::Player, Seat::RemoteClient])
        .filter(|origin| !origin.waits_on_server_flag(first.site));
    let by_design = by_design.or(on_clients.filter(|origin| writes.iter().all(|write| is_deliberate(*write, origin))));
    let is_exposed = function.is_public() || function.is_virtual() || function.is_open_to_blueprints();
    let front = origins.iter().find(|origin| !is_exposed && is_open_front(origin));
    if on_clients.is_none() && !is_exposed && front.is_none()
        || origins.iter().all(|origin| matches!(origin.seat, Seat::Construction | Seat::Teardown))
    {
        return;
    }
    let (name, members) = (function.name(), listed(writes.iter().map(|write| write.member.name()).take(3)));
    let via = |origin: &Origin<'p>| {
        if origin.path.steps.is_empty() { String::new() } else { format!(", from {}", origin.describe()) }
    };
    let (level, message, origin) = match (by_design, on_clients) {
        (Some(origin), _) => (
            Level::Note,
            format!(
                "`{name}` writes replicated {members} on clients too{}: fine if that is meant to mirror the server",
                via(origin)
            ),
            Some(origin),
        ),
        (_, Some(origin)) => (
            Level::Warning,
            format!(
                "`{name}` runs on clients too{}, and writes replicated {members} there: their copy drifts from the server's",
                via(origin)
            ),
            Some(origin),
        ),
        _ if (front.is_none() && origins.iter().any(|origin| !origin.path.steps.is_empty()))
            || first.member.is_predicted()
            || is_spare_setter(function) =>
        {
            (
                Level::Note,
                format!(
                    "`{name}` writes replicated {members} with no authority test; no caller is known to run on a client, and nothing stops one"
                ),
                from(&[Seat::Server]),
            )
        }
        _ => (
            Level::Warning,
            format!(
                "`{name}` writes replicated {members} with no authority test{}: called on a client, it changes that client's copy alone",
                front.map(via).unwrap_or_default()
            ),
            front,
        ),
    };
    let finding = report
        .in_code(first.site, message)
        .level(level)
        .all_related(writes.iter().map(|write| write.site), "also written here");
    origin.into_iter().for_each(|origin| _ = finding.path(&origin.path));
    match by_design {
        Some(_) => finding.help("do not guard it if clients rely on it; say so with an `allow` comment"),
        None => finding
            .help("write it only with authority, and let replication bring it to clients")
            .patch(guard(function).filter(|_| !is_called_by_blueprints(function))),
    };
}

fn is_unguarded(write: Write<'_>) -> bool {
    let is_written_locally =
        || write.member.condition().is_some_and(|condition| engine::LOCALLY_WRITTEN_CONDITIONS.contains(&condition));
    // What this function has just made, it has authority over.
    let is_fresh = || {
        !write.is_own
            && write.site.child(0).is_some_and(|target| {
                target.derives_from(&|part| {
                    part.is_call_to(engine::SPAWN_CALLS) || part.is_call_to(engine::OBJECT_MAKERS)
                })
            })
    };
    !write.site.is_server_guarded() && !is_written_locally() && !is_fresh()
}

/// A function that anyone may call and no C++ does, which leaves its write to a helper of the same object.
fn is_open_front(origin: &Origin<'_>) -> bool {
    let front = origin.path.start;
    origin.seat == Seat::Unknown
        && (front.is_public() || front.is_open_to_blueprints())
        && !is_exempt(front)
        && front.uses().next().is_none()
        && (!front.is_virtual() || front.is_open_to_blueprints())
        && front.replicated_writes().is_empty()
        && matches!(origin.path.steps[..], [call] if call.helper().is_some() && call.deferral().is_none())
}

/// Only C++ can call it and none does, in a class that leaves the test to the callers of its other setters.
fn is_spare_setter(function: Func<'_>) -> bool {
    let relies_on_callers = |sibling: Func<'_>| {
        sibling.is_public()
            && sibling.seat().is_none()
            && sibling.replicated_writes().into_iter().any(is_unguarded)
            && sibling.uses().next().is_some()
    };
    !function.is_open_to_blueprints()
        && !function.is_virtual()
        && function.uses().next().is_none()
        && function.class().is_some_and(|class| class.functions().into_iter().any(relies_on_callers))
}

fn is_exempt(function: Func<'_>) -> bool {
    let is_container = function.class().is_none_or(|class| class.declaration.is_struct);
    let has_own_rules = function.is_in(engine::ATTRIBUTE_SET) || function.is_in_any(engine::CHEAT_CLASSES);
    is_container
        || has_own_rules
        || !matches!(function.seat(), None | Some(Seat::Everywhere | Seat::Player))
        || function.sends_to_server()
}

/// Whether a write on clients looks meant: the same set-up on every machine, a prediction, or code that tells the
/// machines apart right beside it.
fn is_deliberate<'p>(write: Write<'p>, origin: &Origin<'p>) -> bool {
    let start = origin.path.start;
    let is_start_up = origin.seat == Seat::Everywhere
        && start.seat() == Some(Seat::Everywhere)
        && !start.is_tick()
        && origin.path.steps.iter().all(|step| step.is_call());
    let is_random = write.values().any(|value| value.derives_from(&|part| part.name().contains("Rand")));
    let gives_same_result = (write.replaces()
        || write.site.is_call_to(engine::CLEARERS)
        || write.site.is_call_to(engine::RESIZERS)
        || write.site.is_conditional())
        && !is_random;
    let tells_machines_apart = |site: Expr<'p>| {
        site.function.nodes().any(|other| {
            other.is_discarded() && !other.is_log() && (other.is_server_guarded() || other.is_local_guarded())
        })
    };
    (is_start_up && gives_same_result)
        || write.member.is_predicted()
        || origin
            .path
            .ending_in(write.site)
            .filter(|site| site.is_call() || *site == write.site)
            .any(tells_machines_apart)
}

/// A graph may run it on clients on purpose, and we cannot see where.
fn is_called_by_blueprints(function: Func<'_>) -> bool {
    function.is_open_to_blueprints() && function.project().assets_mentioning(function.name()).next().is_some()
}
