//! A stand-in for Unreal's header tool. It reads headers line by line, so a class's name and base share a line,
//! and so do all the parts of a `UFUNCTION`'s declaration.

use std::fmt::Write;

/// What the tool makes of one header.
#[derive(Default)]
pub struct Generated {
    /// The `.generated.h`, which gives each `GENERATED_BODY()` its meaning.
    pub header: String,
    /// The bodies of RPCs and Blueprint events, which their authors only declare.
    pub source: String,
}

#[derive(Default)]
struct Reflected<'a> {
    name: &'a str,
    base: Option<&'a str>,
    is_class: bool,
    body_line: usize,
    members: String,
}

impl<'a> Reflected<'a> {
    /// Reads `class GAME_API AVault : public AActor`.
    fn parse(line: &'a str) -> Option<Self> {
        let is_word = |word: &&str| !word.is_empty() && !word.ends_with("_API") && *word != "public";
        let mut words = line.split([' ', '\t', ':', ',']).filter(is_word);
        let keyword = words.next().filter(|word| ["class", "struct"].contains(word) && !line.ends_with(';'))?;
        Some(Self { name: words.next()?, base: words.next(), is_class: keyword == "class", ..Self::default() })
    }

    fn add_function(&mut self, specifiers: &str, declaration: &str, source: &mut String) {
        let has = |word| specifiers.split([',', ' ']).any(|specifier| specifier == word);
        let Some((name, parameters)) = declaration.trim().strip_prefix("void ").and_then(|it| it.split_once('('))
        else {
            return;
        };
        let is_rpc = has("Server") || has("Client") || has("NetMulticast");
        if is_rpc {
            write!(self.members, "virtual void {name}_Implementation({parameters} ").unwrap();
        }
        if has("WithValidation") {
            write!(self.members, "virtual bool {name}_Validate({parameters} ").unwrap();
        }
        if is_rpc || has("BlueprintImplementableEvent") {
            writeln!(source, "void {}::{name}({} {{}}", self.name, parameters.trim_end_matches(';')).unwrap();
        }
    }

    fn body(&self) -> String {
        let parent = self.base.map(|base| format!("using Super = {base}; ")).unwrap_or_default();
        let access = if self.is_class { "private:" } else { "" };
        format!("public: {parent}using ThisClass = {}; {}{access}", self.name, self.members)
    }
}

/// `None` for a header with nothing reflected in it.
pub fn generate(stem: &str, text: &str) -> Result<Option<Generated>, String> {
    let include = format!("#include \"{stem}.generated.h\"");
    match text.split_once(&include) {
        Some((_, rest)) if rest.contains("#include") => return Err(format!("{stem}.h: an include follows {include}")),
        None if text.contains("GENERATED_BODY") => return Err(format!("{stem}.h lacks {include}")),
        None => return Ok(None),
        Some(_) => {}
    }
    let mut generated = Generated::default();
    let (mut types, mut specifiers, mut candidate) = (Vec::<Reflected>::new(), None, None);
    for (mut line, number) in text.lines().map(str::trim).zip(1..) {
        candidate = Reflected::parse(line).or(candidate);
        if line.starts_with("GENERATED_BODY") {
            let reflected = candidate.take().ok_or(format!("{stem}.h:{number}: GENERATED_BODY outside a class"))?;
            types.push(Reflected { body_line: number, ..reflected });
        }
        if let Some((list, rest)) = line.strip_prefix("UFUNCTION(").and_then(|rest| rest.split_once(')')) {
            if specifiers.replace(list).is_some() {
                return Err(format!("{stem}.h:{number}: two UFUNCTIONs on one declaration"));
            }
            line = rest;
        }
        if let Some(specifiers) = specifiers.take_if(|_| !line.is_empty()) {
            let owner = types.last_mut().ok_or(format!("{stem}.h:{number}: UFUNCTION outside a UCLASS"))?;
            owner.add_function(specifiers, line, &mut generated.source);
        }
    }
    generated.header = format!("#undef CURRENT_FILE_ID\n#define CURRENT_FILE_ID {stem}_h_\n");
    for reflected in types {
        writeln!(generated.header, "#define {stem}_h_{} {}", reflected.body_line, reflected.body()).unwrap();
    }
    Ok(Some(generated))
}
