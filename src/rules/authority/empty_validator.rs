use crate::engine::VALIDATE_SUFFIX;
use crate::model::Func;
use crate::rules::Reporter;

pub(in crate::rules) fn check<'p>(validator: Func<'p>, report: &mut Reporter<'p>) {
    let Some(rpc) = validator.name().strip_suffix(VALIDATE_SUFFIX) else { return };
    let is_server_rpc = validator
        .class()
        .is_none_or(|class| class.methods_named(rpc).any(|method| method.signature.has_specifier("Server")));
    let takes_input = validator.parameters().iter().any(|parameter| !parameter.ty.is("bool"));
    if is_server_rpc && takes_input && validator.always_accepts() {
        report
            .at(validator, format!("{}::{rpc}", validator.owner()), format!("`{}` accepts every input, so `{rpc}` only looks validated", validator.name()))
            .help("reject what no honest client sends, or drop `WithValidation`; returning false disconnects the client, so gameplay checks belong in the implementation");
    }
}
