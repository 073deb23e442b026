use crate::engine;
use crate::model::{Class, Expr, Func, Write};
use crate::rules::Reporter;
use crate::rules::names::has_word;
use crate::survey::RpcKind;
use crate::syntax::body::Kind;

/// Members that hold a passing effect, or the input to the next one.
const TRANSIENT: &[&str] = &[
    "Last", "Recent", "Pending", "Cached", "Temp", "Montage", "Sound", "Effect", "Fx", "Vfx", "Niagara", "Particle",
    "Audio", "Anim", "Timer", "Elapsed", "Hit", "Shake",
];

pub(in crate::rules) fn check<'p>(multicast: Func<'p>, report: &mut Reporter<'p>) {
    if multicast.rpc_kind() != Some(RpcKind::Multicast)
        || multicast.parameters().is_empty()
        || is_sent_continually(multicast)
    {
        return;
    }
    let Some(write) = stored_argument(multicast, &|_| true, 2) else { return };
    let stores_it_too = |other: Func<'p>| {
        other.rpc_kind() == Some(RpcKind::Multicast)
            && stored_argument(other, &|_| true, 2).is_some_and(|it| it.member == write.member)
    };
    if multicast
        .class()
        .into_iter()
        .flat_map(Class::functions)
        .take_while(|other| *other != multicast)
        .any(stores_it_too)
    {
        return;
    }
    report
        .at(multicast, multicast.symbol(), format!("`{}` keeps its argument in `{}`, which does not replicate: a player who joins later, or was out of range, never gets it", multicast.name(), write.member.name()))
        .help(format!("make `{}` a rep-notify property, and set it on the server", write.member.name()))
        .related(write.site, "kept here");
}

/// What is sent again on every tick, or by a looping timer, reaches a late joiner with the next one.
fn is_sent_continually(multicast: Func<'_>) -> bool {
    multicast.uses().any(|used| {
        used.caller().callers_through(|used| used.is_immediate()).take(6).any(|path| {
            (path.start.is_tick() || path.start.timers().any(Expr::is_looping_timer))
                && path
                    .ending_in(used.site)
                    .all(|step| step.guards().all(|guard| guard.condition.derives_from(&Expr::is_role_test)))
        })
    })
}

fn stored_argument<'p>(function: Func<'p>, is_sent: &dyn Fn(usize) -> bool, depth: u32) -> Option<Write<'p>> {
    let is_argument = |value: Expr<'p>| {
        let holder = std::iter::successors(Some(value.source()), |part| {
            matches!(part.kind(), Kind::Member(_)).then(|| part.receiver()).flatten()
        })
        .last();
        holder.and_then(Expr::parameter_index).is_some_and(is_sent)
    };
    let is_lasting = |write: &Write<'p>| {
        let is_backed = write.member.field.is_replicated()
            || write
                .member
                .class
                .replicated_members()
                .any(|other| other.notify().is_some_and(|notify| notify.mentions(write.member.name())));
        let is_whole = write.site.child(0).and_then(Expr::own_member).is_some()
            && (write.replaces() || write.site.is_call_to(engine::ADDERS));
        let is_recomputed = || {
            write.member.writers().iter().any(|other| {
                other.site.function != function && other.site.origins().iter().any(|origin| origin.path.start.is_tick())
            })
        };
        let is_drained = || {
            let mut helpers = function.calls().filter(|call| write.site.is_before(*call)).filter_map(Expr::helper);
            helpers.any(|helper| {
                helper.writes().any(|later| later.member == write.member && later.site.is_call_to(engine::CLEARERS))
            })
        };
        is_whole
            && !is_backed
            && !is_drained()
            && !is_recomputed()
            && !has_word(write.member.name(), TRANSIENT)
            && !has_word(write.member.field.ty.class(), TRANSIENT)
    };
    let own = function.writes().find(|write| is_lasting(write) && write.values().any(is_argument)).filter(|_| {
        !function.mentions_any(engine::TIMER_CALLS)
            && !function.with_helpers().take(3).any(|helper| helper.mentions_any(engine::MONTAGE_WORDS))
    });
    own.or_else(|| {
        function.calls().filter(|_| depth > 0).find_map(|call| {
            let sent: Vec<bool> = call.arguments().map(is_argument).collect();
            stored_argument(
                call.helper().filter(|_| sent.contains(&true))?,
                &|index| sent.get(index) == Some(&true),
                depth - 1,
            )
        })
    })
}
