//! The secret that lets the bot post.

use super::{Host, variable};
use crate::error::{Error, Result};

impl Host {
    /// The first one that is set counts.
    pub fn token_variables(self) -> &'static [&'static str] {
        match self {
            Self::GitHub => &["GITHUB_TOKEN"],
            Self::GitLab => &["UELINT_GITLAB_TOKEN", "GITLAB_TOKEN"],
        }
    }
}

/// Has no `Debug` or `Display`, so that it cannot reach a message by accident.
pub(crate) struct Token {
    secret: String,
    pub(super) variable: &'static str,
}

impl Token {
    /// Takes every forge's token out of the environment, so that no child process inherits one.
    ///
    /// # Safety
    ///
    /// No other thread may be running.
    pub unsafe fn take(host: Host) -> Result<Option<Self>> {
        let token =
            host.token_variables().iter().find_map(|name| Some(Self { secret: variable(name)?, variable: name }));
        for name in [Host::GitHub, Host::GitLab].into_iter().flat_map(Host::token_variables) {
            // SAFETY: the caller promises that nothing else reads the environment now.
            unsafe { std::env::remove_var(name) };
        }
        match token {
            Some(token) if !token.secret.bytes().all(|byte| byte.is_ascii_graphic()) => {
                Err(Error::new(format!("{} holds a space or a character that no token has", token.variable))
                    .help("set it to the token alone"))
            }
            token => Ok(token),
        }
    }

    pub(super) fn authorization(&self) -> String {
        format!("Bearer {}", self.secret)
    }

    pub(super) fn hide_in(&self, text: &str) -> String {
        text.replace(&self.secret, "***")
    }
}
