//! The commands under `PreBuildSteps`, and how they go into a descriptor and come out again.
//!
//! A list or object that we create has white space after its bracket. In one that we found empty, our item goes
//! right against the bracket. That is how removal knows which of them to take away.

use super::json::{self, Item};
use crate::source::{Edit, SourceText};

const STEPS: &str = "PreBuildSteps";
/// Committed to projects, so every later release must accept it.
const CALL: &str = "uelint hook build-step";

/// The build tool joins a list into one script and heeds only the last status. So ours always ends in 0, never exits
/// the script, and goes first, where it cannot hide the failure of another step. Standard error is dropped, because
/// an IDE takes any line like `error: …` for a failed build.
fn commands() -> [(&'static str, String); 3] {
    let otherwise = "echo uelint did not run, so this build is not audited.";
    let cmd = format!(r#"call {CALL} "$(ProjectDir)" 2>nul || {otherwise} & cmd /c exit 0"#);
    // An editor that was started from the desktop has a bare PATH.
    let path = r#"PATH="$PATH:$HOME/.cargo/bin:$HOME/.local/bin""#;
    let sh = format!(r#"{path} {CALL} "$(ProjectDir)" 2>/dev/null || {otherwise}"#);
    [("Win64", cmd), ("Linux", sh.clone()), ("Mac", sh)]
}

/// The stored bytes with a step for each host that has none of ours. The error is a reason.
pub(super) fn add(raw: Vec<u8>) -> Result<Vec<u8>, String> {
    commands().iter().try_fold(raw, |raw, (host, command)| edit(raw, |text, root| addition(text, root, host, command)))
}

pub(super) fn remove(raw: Vec<u8>) -> Result<Vec<u8>, String> {
    commands()
        .iter()
        .rev()
        .try_fold(raw, |raw, (host, _)| edit(raw, |text, root| Ok(removal(text, root, host).unwrap_or_default())))
}

fn edit(raw: Vec<u8>, edits: impl Fn(&[u8], &Item) -> Result<Vec<Edit>, String>) -> Result<Vec<u8>, String> {
    let source = SourceText::decode(raw)?;
    let root = json::parse(source.bytes())
        .map_err(|offset| format!("it is not a JSON object (line {})", source.line_of(offset as u32)))?;
    Ok(source.encode(&edits(source.bytes(), &root)?))
}

fn addition(text: &[u8], root: &Item, host: &str, command: &str) -> Result<Vec<Edit>, String> {
    let lead = root.items.last().map(|member| member.lead(text)).unwrap_or_default();
    let line =
        |depth: usize| lead.strip_prefix('\n').map_or(" ".to_owned(), |unit| format!("\n{}", unit.repeat(depth)));
    let command = serde_json::Value::from(command).to_string();
    let list = format!("\"{host}\": [{}{command}{}]", line(3), line(2));

    let Some(steps) = member(text, root, STEPS, b'{')? else {
        return Ok(vec![root.append(text, &format!("\"{STEPS}\": {{{}{list}{}}}", line(2), line(1)))]);
    };
    Ok(match member(text, steps, host, b'[')? {
        None => vec![steps.append(text, &list)],
        Some(list) if our_step(text, list).is_some() => Vec::new(),
        Some(list) => vec![list.prepend(text, &command)],
    })
}

fn removal(text: &[u8], root: &Item, host: &str) -> Option<Vec<Edit>> {
    let steps_at = root.position(text, STEPS)?;
    let steps = &root.items[steps_at];
    let list_at = steps.position(text, host)?;
    let list = &steps.items[list_at];
    let step_at = our_step(text, list)?;
    let was_created = |container: &Item| matches!(&container.items[..], [only] if !only.lead(text).is_empty());
    Some(match (was_created(list), was_created(steps)) {
        (true, true) => root.remove(text, steps_at),
        (true, false) => steps.remove(text, list_at),
        (false, _) => list.remove(text, step_at),
    })
}

fn member<'a>(text: &[u8], object: &'a Item, name: &str, bracket: u8) -> Result<Option<&'a Item>, String> {
    match object.position(text, name).map(|index| &object.items[index]) {
        Some(item) if !item.opens_with(text, bracket) => {
            Err(format!("the value of \"{name}\" does not start with `{}`", char::from(bracket)))
        }
        item => Ok(item),
    }
}

fn our_step(text: &[u8], list: &Item) -> Option<usize> {
    list.items.iter().position(|step| memchr::memmem::find(step.value_text(text), CALL.as_bytes()).is_some())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// `_` stands for white space.
    const SHAPES: [&str; 7] = [
        "{_}",
        r#"_{_"FileVersion"_:_3_,_"Modules":_[_{"Name":_"a\"]"}_]_}_"#,
        r#"{_"PreBuildSteps":_{_}_,_"A":_null_}"#,
        r#"{_"PreBuildSteps":_{_"Win64":_[_]_}_}"#,
        r#"{_"prebuildsteps":_{_"Mac":_[_"a"_,_"b"_]_,_"Linux":_[_"c"_]_}_}"#,
        "{_\"A\":_1_// one\n_}",
        r#"{_/* x */_"PreBuildSteps":_{_"Linux":_[_"c"_,_]_,_}_,_}"#,
    ];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn removal_restores_any_layout(
            shape in prop::sample::select(&SHAPES[..]),
            spaces in prop::collection::vec(prop::sample::select(&["", " ", "\n\t", "\r\n  ", " \n\n"][..]), 20),
        ) {
            let raw: Vec<u8> = shape.split('_').zip(spaces.iter()).flat_map(|(a, b)| a.bytes().chain(b.bytes())).collect();
            let added = add(raw.clone()).unwrap();
            prop_assert_eq!(memchr::memmem::find_iter(&added, CALL).count(), 3);
            if serde_json::from_slice::<serde_json::Value>(&raw).is_ok() {
                prop_assert!(serde_json::from_slice::<serde_json::Value>(&added).is_ok());
            }
            prop_assert_eq!(&add(added.clone()).unwrap(), &added);
            prop_assert_eq!(String::from_utf8(remove(added).unwrap()), String::from_utf8(raw));
        }

        #[test]
        fn a_descriptor_that_is_cut_short_is_refused(shape in prop::sample::select(&SHAPES[..]), cut in 0..60usize) {
            let whole = shape.replace('_', "");
            prop_assert!(add(whole.as_bytes()[..cut % whole.len()].to_vec()).is_err());
        }
    }
}
