use crate::finding::Level;
use crate::model::Func;
use crate::model::taint::ClientValue;
use crate::rules::Reporter;
use crate::rules::names::has_word;
use crate::survey::RpcKind;

pub(in crate::rules) fn check<'p>(rpc: Func<'p>, report: &mut Reporter<'p>) {
    // No client owns the game state, so none can call its RPCs.
    if rpc.rpc_kind() != Some(RpcKind::Server) || rpc.is_in_any(&[crate::engine::GAME_STATE, crate::engine::GAME_MODE])
    {
        return;
    }
    let is_intent = |value: &ClientValue<'_>| value.ty().is("bool") || value.ty().is_enum();
    for sent in rpc.client_values().into_iter().filter(|value| !is_intent(value)) {
        let (name, is_number, is_struct) = (sent.name(), sent.ty().is_number(), sent.is_project_struct());
        let stored = sent.with_helpers().into_iter().find_map(|value| {
            let writes = value.function.replicated_writes();
            let is_bounded_after = |write: &crate::model::Write<'p>| {
                writes.iter().any(|later| {
                    later.member == write.member
                        && write.site.is_before(later.site)
                        && later.values().any(|it| it.is_call_to(crate::engine::BOUNDING_CALLS))
                })
            };
            Some((
                *writes
                    .iter()
                    .find(|write| write.values().any(|stored| value.decides(stored)) && !is_bounded_after(write))?,
                value.path,
            ))
        });
        let Some((write, path)) = stored else { continue };
        report
            .in_code(path.steps.first().copied().unwrap_or(write.site), format!("`{}` stores `{name}` in replicated `{}` unchecked: a modified client can set it to anything, for everyone", rpc.name(), write.member.name()))
            .subject(name)
            .level_if(!(is_number || (is_struct && write.member.field.ty.is_number())) || has_word(name, &["Seed"]), Level::Note)
            .help("work the value out on the server, or clamp it to what an honest client can send")
            .path(&path)
            .related(write.site, "stored here");
    }
}
