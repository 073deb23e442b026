use crate::engine;
use crate::model::{Expr, Func};
use crate::rules::{Patch, Reporter};
use crate::syntax::body::Kind;

pub(in crate::rules) fn check<'p>(function: Func<'p>, report: &mut Reporter<'p>) {
    for (call, rpc) in function.sent_rpcs() {
        let Some(reliable) = rpc
            .signature
            .ufunction
            .as_ref()
            .and_then(|specifiers| specifiers.get("Reliable"))
            .filter(|_| runs_every_time(call))
        else {
            continue;
        };
        let Some(path) = function
            .callers_through(|used| used.site.is_call() && used.site.sent_rpc().is_none() && runs_every_time(used.site))
            .find(|path| path.start.is_tick() || is_axis_handler(path.start))
        else {
            continue;
        };
        report
            .in_code(call, format!("reliable `{}` is sent on every frame, from `{}`: under packet loss the reliable buffer overflows and the player is disconnected", call.name(), path.start.name()))
            .subject(call.name())
            .help("make it `Unreliable`, or send it only when the value changes")
            .path(&path)
            .related(rpc, "declared reliable")
            .patch(Patch::needs_review().replace(rpc.class.file.at(reliable.span), "Unreliable"));
    }
}

fn is_axis_handler(function: Func<'_>) -> bool {
    function
        .uses()
        .any(|used| !used.site.is_call() && used.site.ancestors().any(|call| call.is_call_to(&[engine::AXIS_BINDER])))
}

/// Whether nothing guards it but roles and pointers, which stay the same from frame to frame.
fn runs_every_time(call: Expr<'_>) -> bool {
    let is_steady = |condition: Expr<'_>| is_steady(condition, call.function);
    let exits_are_steady = call.possible_exits().all(|exit| {
        exit.descendants().filter(|node| *node.kind() == Kind::If).filter_map(|branch| branch.child(0)).all(is_steady)
    });
    call.deferral().is_none()
        && call.cases().next().is_none()
        && call.enclosing_loops().next().is_none()
        && exits_are_steady
        && call.guards().all(|guard| guard.is_assert || is_steady(guard.condition))
}

fn is_steady<'p>(condition: Expr<'p>, function: Func<'p>) -> bool {
    use crate::syntax::body::Operator::{And, Equal, Not, NotEqual, Or};
    match condition.kind() {
        Kind::Binary(And | Or) | Kind::Unary(Not) => condition.children().all(|part| is_steady(part, function)),
        Kind::Binary(Equal | NotEqual) if condition.children().any(|side| *side.kind() == Kind::Null) => {
            condition.children().all(|side| side.is_literal() || is_steady(side, function))
        }
        _ if condition.is_call_to(engine::VALIDITY_TESTS) => {
            condition.child(0).is_some_and(|value| is_steady(value, function))
        }
        _ if condition.source() != condition && condition.ty().is_some_and(|ty| ty.is("bool")) => {
            is_steady(condition.source(), function)
        }
        _ if condition.descendants().any(Expr::is_role_test) => true,
        // A pointer that this function sets is a latch, and one that it looks up may be a hit.
        _ => {
            let source = condition.source();
            let is_fixture = source.is_own_controller()
                || source.is_own_player_state()
                || source.is_named_any(engine::OWNER_GETTERS)
                || source.is_named_any(engine::WORLD_LOOKUPS);
            is_fixture
                || source.own_member().is_some_and(|member| {
                    member.field.ty.is_pointer()
                        && function.with_helpers().flat_map(Func::writes).all(|write| write.member != member)
                })
        }
    }
}
