//! What the guards within one function say about the machine.

use super::{Expr, Func};
use crate::engine;
use crate::syntax::body::{Kind, Operator};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    /// Also a listen host and a standalone game.
    Server,
    /// Remote clients.
    Clients,
}

impl Side {
    fn of_authority(has_authority: bool) -> Self {
        if has_authority { Self::Server } else { Self::Clients }
    }
}

impl<'p> Expr<'p> {
    /// The side that the guards of its own function confine it to.
    pub fn guarded_side(self) -> Option<Side> {
        let is_proven = |side: &Side| self.knows(&|atom, truth| atom.side_if(truth) == Some(*side));
        let by_case =
            || self.cases().find_map(|(subject, label)| side_of_constant(subject, Operator::Equal, label?, true));
        [Side::Server, Side::Clients]
            .into_iter()
            .find(is_proven)
            .or_else(by_case)
            .or_else(|| self.follows_asserting_helper().then_some(Side::Server))
    }

    pub fn is_server_guarded(self) -> bool {
        self.guarded_side() == Some(Side::Server)
    }

    /// Whether it only runs for a player at this machine.
    pub fn is_local_guarded(self) -> bool {
        self.knows(&|atom, truth| atom.proves_local(truth))
    }

    /// Whether any of its guards looks at a role, a net mode or local control, whatever the result.
    pub fn is_role_aware(self) -> bool {
        let switches_on_role = |node: Self| *node.kind() == Kind::Switch && node.children().any(Expr::is_role_test);
        self.guards().any(|guard| guard.condition.derives_from(&Expr::is_role_test))
            || self.ancestors().chain(self.possible_exits()).any(switches_on_role)
    }

    pub fn is_role_test(self) -> bool {
        let lists = [
            engine::AUTHORITY_TESTS,
            engine::SERVER_ONLY_TESTS,
            engine::LOCAL_PLAYER_TESTS,
            engine::PROXY_ROLES,
            engine::SERVER_NET_MODES,
            &[engine::AUTHORITY_ROLE, engine::CLIENT_NET_MODE],
        ];
        lists.iter().any(|names| self.is_named_any(names)) || self.is_configured_guard()
    }

    fn is_configured_guard(self) -> bool {
        self.project()
            .config()
            .authority
            .guards
            .iter()
            .any(|guard| self.calls(guard) || (self.identifier().is_some() && self.name() == guard))
    }

    fn side_if(self, truth: bool) -> Option<Side> {
        match self.kind() {
            _ if self.is_call_to(engine::AUTHORITY_TESTS) || self.is_configured_guard() => {
                Some(Side::of_authority(truth))
            }
            _ if self.is_call_to(engine::SERVER_ONLY_TESTS) || self.is_call_to(engine::GAME_MODE_GETTERS) => {
                truth.then_some(Side::Server)
            }
            _ if self.is_call_to(&[engine::NET_MODE_TEST]) => {
                side_of_constant(self, Operator::Equal, self.argument(0)?, truth)
            }
            Kind::Name(_) | Kind::Local(_) | Kind::Declare(_) if truth && self.holds_game_mode() => Some(Side::Server),
            Kind::Binary(operator) => {
                let (left, right) = self.operands()?;
                side_of_constant(left, *operator, right, truth)
                    .or_else(|| side_of_constant(right, mirrored(*operator), left, truth))
            }
            _ => None,
        }
    }

    fn holds_game_mode(self) -> bool {
        let declared = self.local().map(|local| &local.ty).or_else(|| Some(&self.own_member()?.field.ty));
        declared.is_some_and(|ty| ty.is_pointer() && ty.class().contains("Mode"))
            && self.is_instance_of(engine::GAME_MODE)
    }

    fn proves_local(self, truth: bool) -> bool {
        let is_local = |part: Expr<'_>| {
            part.name() == engine::AUTONOMOUS_ROLE || part.source().is_call_to(engine::FIRST_PLAYER_GETTERS)
        };
        match self.kind() {
            Kind::Binary(operator @ (Operator::Equal | Operator::NotEqual)) => {
                truth == (*operator == Operator::Equal) && self.children().any(is_local)
            }
            _ => {
                truth
                    && (self.is_call_to(engine::LOCAL_PLAYER_TESTS)
                        || self
                            .identifier()
                            .and_then(|name| name.argument.as_ref())
                            .is_some_and(|ty| ty.is("ULocalPlayer")))
            }
        }
    }

    /// A statement that is a configured guard, or a macro of the project's that tests authority and returns.
    fn is_guard_macro(self) -> bool {
        let defined = || self.function.file.macro_text(self.name());
        !self.name().contains(char::is_lowercase)
            && !self.is_log()
            && (self.is_configured_guard()
                || defined().is_some_and(|text| text.contains("return") && text.contains("Authority")))
    }

    fn follows_asserting_helper(self) -> bool {
        let may_assert = |helper: &Func<'_>| helper.size() < 400 && helper.tests_authority();
        let mut earlier = self
            .function
            .nodes()
            .take(self.id as usize)
            .filter(|call| call.is_discarded() && call.identifier().is_some() && call.dominates(self));
        earlier.any(|call| {
            call.is_guard_macro()
                || call
                    .helper()
                    .filter(may_assert)
                    .is_some_and(|helper| helper.asserts(&|atom, truth| atom.side_if(truth) == Some(Side::Server)))
        })
    }
}

impl Func<'_> {
    /// Whether it mentions an authority test at all. Needs no parse.
    pub fn tests_authority(self) -> bool {
        let configured = &self.project().config().authority.guards;
        self.mentions_any(engine::AUTHORITY_TESTS)
            || self.mentions_any(&[engine::AUTHORITY_ROLE, engine::CLIENT_NET_MODE])
            || configured.iter().any(|guard| self.mentions(guard.rsplit("::").next().unwrap_or(guard)))
    }
}

fn mirrored(operator: Operator) -> Operator {
    match operator {
        Operator::Less => Operator::Greater,
        Operator::Greater => Operator::Less,
        Operator::LessOrEqual => Operator::GreaterOrEqual,
        Operator::GreaterOrEqual => Operator::LessOrEqual,
        other => other,
    }
}

/// The side on which `subject <operator> constant` has this result. Authority is the highest role, and client the
/// highest net mode.
fn side_of_constant(subject: Expr<'_>, operator: Operator, constant: Expr<'_>, truth: bool) -> Option<Side> {
    let is_equal = match operator {
        Operator::Equal => truth,
        Operator::NotEqual => !truth,
        Operator::GreaterOrEqual | Operator::Less
            if constant.is_named_any(&[engine::AUTHORITY_ROLE, engine::CLIENT_NET_MODE]) =>
        {
            truth == (operator == Operator::GreaterOrEqual)
        }
        _ => return None,
    };
    let is_remote = subject.source().is_named_any(engine::REMOTE_ROLE_GETTERS);
    match constant.identifier()?.text.as_str() {
        engine::AUTHORITY_ROLE => Some(Side::of_authority(is_equal != is_remote)),
        engine::CLIENT_NET_MODE => Some(Side::of_authority(!is_equal)),
        name if engine::PROXY_ROLES.contains(&name) => is_equal.then_some(Side::of_authority(is_remote)),
        name if engine::SERVER_NET_MODES.contains(&name) => is_equal.then_some(Side::Server),
        _ => None,
    }
}
