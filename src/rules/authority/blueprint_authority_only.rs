use super::guard_patch::guard;
use crate::engine;
use crate::model::{CallPath, Func, Seat, Write};
use crate::rules::Reporter;

pub(in crate::rules) fn check<'p>(function: Func<'p>, report: &mut Reporter<'p>) {
    let Some((write, path)) = unguarded_change(function) else { return };
    report
        .at(function, function.symbol(), format!("`BlueprintAuthorityOnly` does not stop C++ callers: on a client `{}` changes replicated `{}` locally, and the server never hears of it", function.name(), write.member.name()))
        .help("return early without authority")
        .path(&path)
        .related(write.site, "changed here")
        .patch(guard(function));
}

pub(super) fn unguarded_change(function: Func<'_>) -> Option<(Write<'_>, CallPath<'_>)> {
    let is_marked = |function: Func<'_>| function.has_specifier("BlueprintAuthorityOnly");
    if !is_marked(function)
        || function.has_specifier("Exec")
        || function.is_in_any(engine::CHEAT_CLASSES)
        || function.seat() == Some(Seat::Server)
    {
        return None;
    }
    function.unguarded_write(|callee| {
        !is_marked(callee)
            && callee.seat().is_none()
            && !callee.signature().is_const
            && callee.class().is_none_or(|class| !class.declaration.is_struct)
    })
}
