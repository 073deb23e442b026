use crate::engine;
use crate::model::{Expr, Func, Seat};
use crate::rules::Reporter;

pub(in crate::rules) fn check<'p>(function: Func<'p>, report: &mut Reporter<'p>) {
    let mut seen = Vec::new();
    for write in function.replicated_writes() {
        let Some(notify) =
            write.member.notify().filter(|notify| !seen.contains(notify) && !notify.mentions(engine::ATTRIBUTE_NOTIFY))
        else {
            continue;
        };
        seen.push(notify);
        let work: Vec<&str> = notify.calls().filter(|call| does_work(*call)).map(Expr::event_name).collect();
        let is_on_server = || {
            !matches!(function.seat(), Some(Seat::Construction | Seat::Notify | Seat::Teardown | Seat::Multicast))
                && write.site.origins().iter().any(|it| matches!(it.seat, Seat::Server | Seat::Unknown))
        };
        let is_for_proxies = || {
            function.name() == engine::PRE_REPLICATION
                || write
                    .member
                    .condition()
                    .is_some_and(|condition| engine::LOCALLY_WRITTEN_CONDITIONS.contains(&condition))
        };
        if work.is_empty()
            || !function.sent_rpcs().is_empty()
            || is_for_proxies()
            || notify.with_helpers().any(|helper| helper == function)
            || !is_on_server()
        {
            continue;
        }
        let does_it = |function: Func<'p>| {
            function.with_helpers().take(12).any(|helper| helper.mentions(notify.name()) || helper.mentions_any(&work))
        };
        let callers_do_it = || function.uses().next().is_some() && function.uses().all(|used| does_it(used.caller()));
        if !does_it(function) && !callers_do_it() {
            report
                .in_code(write.site, format!("the server gets no rep-notify, so a listen host or a standalone game misses what `{}` does when `{}` changes", notify.name(), write.member.name()))
                .subject(write.member.name())
                .help(format!("call `{}`, or a helper that both share, after the write", notify.name()))
                .related(notify, "runs only on remote clients");
        }
    }
}

fn does_work(call: Expr<'_>) -> bool {
    call.is_discarded() && !call.is_log() && !engine::is_assert(call.name()) && call.qualifier() != "Super"
}
