use crate::config::CallContext;
use crate::model::{CallPath, Deferral, Expr, Func, Seat};
use crate::rules::Reporter;

pub(in crate::rules) fn check<'p>(function: Func<'p>, report: &mut Reporter<'p>) {
    for ban in &function.project().config().forbid {
        let name = ban.call.rsplit("::").next().unwrap_or(&ban.call);
        for call in function.calls_named(&[name]).into_iter().filter(|call| call.calls(&ban.call)) {
            let own = || CallPath { start: function, steps: Vec::new() };
            let Some(path) = ban.context.map_or_else(|| Some(own()), |context| reached_from(call, context)) else {
                continue;
            };
            let place = ban.context.map_or("in this project", describe);
            let through = if path.steps.is_empty() {
                String::new()
            } else {
                format!(", and `{}` reaches it", path.start.symbol())
            };
            let reason = ban.message.as_ref().map(|message| format!(": {message}")).unwrap_or_default();
            report
                .in_code(call, format!("`{}` is forbidden {place}{through}{reason}", ban.call))
                .subject(format!("{} {place}", ban.call))
                .help("this guardrail is a `[[forbid]]` entry of the project's config")
                .path(&path);
        }
    }
}

fn describe(context: CallContext) -> &'static str {
    match context {
        CallContext::Teardown => "in teardown",
        CallContext::Constructor => "in a constructor",
        CallContext::Tick => "on every tick",
        CallContext::Listener => "in a listener",
        CallContext::Server => "on the server",
        CallContext::Client => "on clients",
    }
}

fn reached_from(call: Expr<'_>, context: CallContext) -> Option<CallPath<'_>> {
    let is_in_listener = |site: Expr<'_>| matches!(site.deferral(), Some(Deferral::Listener(_)));
    let mut callers = call.function.callers_through(|used| {
        used.site.is_call()
            && used.site.sent_rpc().is_none()
            && (used.is_immediate() || (context == CallContext::Listener && is_in_listener(used.site)))
    });
    let seated = |accepts: fn(Seat) -> bool| {
        call.origins().into_iter().find(|origin| accepts(origin.seat)).map(|origin| origin.path)
    };
    match context {
        CallContext::Server => seated(|seat| seat == Seat::Server),
        CallContext::Client => {
            seated(|seat| matches!(seat, Seat::Notify | Seat::RemoteClient | Seat::Player | Seat::Multicast))
        }
        CallContext::Listener => callers.find(|path| {
            is_in_listener(path.steps.first().copied().unwrap_or(call))
                || (path.start.is_listener() && call.deferral().is_none())
        }),
        _ if call.deferral().is_some() => None,
        CallContext::Teardown => callers.find(|path| path.start.is_teardown()),
        CallContext::Constructor => callers.find(|path| path.start.is_constructor()),
        CallContext::Tick => callers.find(|path| path.start.is_tick()),
    }
}
