use super::routers::routers;
use crate::model::Expr;
use crate::model::bus::Graph;
use crate::rules::Reporter;
use crate::syntax::body::Kind;

pub(in crate::rules) fn check<'p>(graph: &Graph<'p>, report: &mut Reporter<'p>) {
    for router in routers(graph.project) {
        let is_broadcast = |function: &crate::model::Func<'p>| {
            function.mentions(router.table.name()) && function.declaration().is_some_and(|method| !method.registers())
        };
        for copy in router
            .class
            .functions()
            .into_iter()
            .filter(is_broadcast)
            .flat_map(|function| function.nodes())
            .filter(|node| copies_callables(*node))
        {
            report
                .in_code(copy, format!("every broadcast copies `{}` with each listener's callable, which allocates once for each listener", copy.name()))
                .subject(copy.name())
                .help("copy handles or shared pointers, or iterate in place and defer removals");
        }
    }
}

/// A local array, initialised from stored state, whose elements hold a callable and which is then iterated.
fn copies_callables(node: Expr<'_>) -> bool {
    let Some((local, value)) = node.local().zip(node.child(0)).filter(|_| matches!(node.kind(), Kind::Declare(_)))
    else {
        return false;
    };
    let is_stored = !value.peeled().is_call_to(&["MoveTemp"])
        && value.descendants().all(|part| part.name() != "MoveTemp")
        && (value.peeled().receiver().is_some()
            || matches!(value.peeled().kind(), Kind::Unary(_) | Kind::Index | Kind::Name(_)));
    let is_copy = !local.is_element && !local.ty.is_reference() && !local.ty.is_raw_pointer();
    is_copy
        && is_stored
        && node
            .ty()
            .is_some_and(|ty| node.function.file.expand(&ty).is_container() && node.function.file.holds_callable(&ty))
}
