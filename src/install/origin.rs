//! Where CI gets uelint: a git URL and a revision, in a form that is plain text in YAML, Groovy and shell.

use std::path::Path;

use crate::error::{Error, Result};
use crate::snapshot::git_text;

const SCHEMES: [&str; 5] = ["https", "http", "ssh", "git", "file"];

/// The URL as cargo needs it. Quotes, `$` and the like are percent-encoded, which keeps its meaning.
pub(super) fn git_url(from: &str) -> Result<String> {
    let url = match (from.split_once("://"), from.split_once(':')) {
        (Some((scheme, rest)), _) if SCHEMES.contains(&scheme) && !rest.is_empty() => from.to_owned(),
        (None, _) if Path::new(from).is_absolute() => {
            let path = if cfg!(windows) { from.replace('\\', "/") } else { from.to_owned() };
            format!("file:///{}", path.trim_start_matches('/').replace('%', "%25"))
        }
        (None, Some((host, path))) if host.contains('@') && !host.contains('/') => {
            format!("ssh://{host}/{}", path.trim_start_matches('/'))
        }
        _ => {
            return Err(Error::new(format!("{from:?} is not a git URL"))
                .help("pass --from the https:// or ssh:// URL of your copy of uelint's repository"));
        }
    };
    if holds_credentials(&url) {
        return Err(Error::new("the --from URL holds a password or token, which would be committed with the CI file")
            .help("leave it out, and give the CI job git credentials for that host"));
    }
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~:/@%+=,[]".contains(&byte);
    Ok(url.bytes().map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") }).collect())
}

fn holds_credentials(url: &str) -> bool {
    let authority = url.split('/').nth(2).unwrap_or_default();
    authority.rsplit_once('@').is_some_and(|(user, _)| user.contains(':'))
}

/// A commit id: `rev` itself, or what that branch or tag (by default `HEAD`) is at `url` now.
pub(super) fn pinned_revision(folder: &Path, url: &str, rev: Option<&str>) -> Result<String> {
    let name = rev.unwrap_or("HEAD");
    if is_commit_id(name) {
        return Ok(name.to_owned());
    }
    let way_out = "check --from, or pass a commit id as --rev, which needs no connection";
    // An annotated tag is listed twice; the line with `^{}` names its commit.
    let wanted = [format!("refs/tags/{name}^{{}}"), format!("refs/tags/{name}"), format!("refs/heads/{name}")];
    let wanted: Vec<&str> = wanted.iter().map(String::as_str).chain([name]).collect();
    let listing = git_text(folder, &[&["ls-remote", "--", url], &wanted[..]].concat());
    let listing = listing.map_err(|error| error.help(way_out))?;
    let id_of = |wanted: &&str| listing.lines().filter_map(|line| line.split_once('\t')).find(|(_, at)| at == wanted);
    match wanted.iter().find_map(id_of) {
        Some((id, _)) if is_commit_id(id) => Ok(id.to_owned()),
        _ => Err(Error::new(format!("{url} has no branch or tag named {name:?}")).help(way_out)),
    }
}

fn is_commit_id(text: &str) -> bool {
    (7..=64).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_ssh_form_becomes_a_url() {
        assert_eq!(git_url("git@example.com:tools/uelint.git").unwrap(), "ssh://git@example.com/tools/uelint.git");
    }

    #[test]
    fn nothing_that_a_ci_system_expands_is_left() {
        let url = git_url("https://example.com/a b'${{ x }}$(y)\"\\`\n").unwrap();
        assert_eq!(url, "https://example.com/a%20b%27%24%7B%7B%20x%20%7D%7D%24%28y%29%22%5C%60%0A");
    }

    #[test]
    fn options_helpers_and_passwords_are_refused() {
        for from in ["", "--upload-pack=x", "ext::sh", "uelint", "https://", "https://me:secret@example.com/x"] {
            assert!(!git_url(from).unwrap_err().to_string().contains("secret"), "{from}");
        }
    }
}
