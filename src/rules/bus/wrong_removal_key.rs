use crate::engine;
use crate::model::{Expr, Func, Placed};
use crate::rules::names::has_word;
use crate::rules::{Patch, Reporter};
use crate::syntax::body::Kind;

pub(in crate::rules) fn check<'p>(function: Func<'p>, report: &mut Reporter<'p>) {
    if !function.mentions_any(engine::TAG_PARENT_GETTERS) && !function.mentions(engine::TAG_ANCESTORS_GETTER) {
        return;
    }
    for (walk, cursor, start) in function.nodes().filter(|node| *node.kind() == Kind::Loop).filter_map(parent_walk) {
        let is_looked_up = |call: Expr<'p>| {
            (call.is_call() || *call.kind() == Kind::Index)
                && call.children().any(|key| key.local_id() == cursor.local_id())
        };
        let removals = walk.descendants().filter(|call| is_removal(*call));
        for removal in removals.filter(|removal| !is_looked_up(*removal) && walk.descendants().any(is_looked_up)) {
            let is_start = |key: &Expr<'p>| {
                key.local_id() != cursor.local_id()
                    && (key.is_same_as(start) || key.source().is_same_as(start.source()))
            };
            let Some(key) =
                removal.arguments().chain(removal.receiver().into_iter().flat_map(Expr::descendants)).find(is_start)
            else {
                continue;
            };
            // It must take out what was found under the cursor: by that entry's id, or from the table that holds it.
            let lookups = || walk.descendants().filter(|call| is_looked_up(*call));
            let is_from_lookup = |value: Expr<'p>| value.derives_from(&|part| lookups().any(|lookup| lookup == part));
            let is_same_table = |table: Expr<'p>| {
                lookups()
                    .filter_map(|lookup| lookup.child(0))
                    .any(|looked_in| table.descendants().any(|part| part.is_same_as(looked_in)))
            };
            let is_of_that_entry =
                removal.arguments().any(is_from_lookup) || removal.receiver().is_some_and(is_same_table);
            if !is_of_that_entry || removal.receiver().is_some_and(is_from_lookup) {
                continue;
            }
            let (found_under, removed_from) = (cursor.name(), key.spelling());
            report
                .in_code(removal, format!("this entry was found under `{found_under}` and is removed from `{removed_from}`: for a parent tag it stays, and another listener may be removed instead"))
                .subject(removal.name())
                .help(format!("remove it from `{found_under}`"))
                .related(cursor, "the loop walks up through the parents")
                .patch(Patch::safe().replace(key, found_under));
        }
    }
}

/// A loop over a tag's parents, with its variable and the tag that it starts from.
fn parent_walk(walk: Expr<'_>) -> Option<(Expr<'_>, Expr<'_>, Expr<'_>)> {
    let stepped = walk.descendants().filter_map(Expr::assignment).find_map(|(cursor, next)| {
        let is_step = next.is_call_to(engine::TAG_PARENT_GETTERS)
            && next.children().any(|from| from.local_id().is_some() && from.local_id() == cursor.local_id());
        is_step.then(|| Some((walk, cursor.declaration()?, cursor.declaration()?.child(0)?.peeled()))).flatten()
    });
    stepped.or_else(|| {
        let cursor = walk.child(0).filter(|first| first.local().is_some_and(|local| local.is_element))?;
        Some((
            walk,
            cursor,
            Some(cursor.child(0)?.source()).filter(|range| range.name() == engine::TAG_ANCESTORS_GETTER)?.receiver()?,
        ))
    })
}

/// By its name, or because the project's function of that name removes from a container.
fn is_removal(call: Expr<'_>) -> bool {
    let removes = |callee: Func<'_>| callee.calls().any(|inner| inner.name().starts_with("Remove"));
    call.is_call()
        && (has_word(
            call.name(),
            &["Remove", "Unregister", "Unsubscribe", "Unbind", "Erase", "Detach", "Drop", "Evict", "Forget"],
        ) || call.helper().is_some_and(removes))
}
