//! The data that a character waits for at start-up, and the hooks that announce it.

use super::{CallPath, Class, Expr, Func, Member};
use crate::engine::{self, InitHook};
use crate::syntax::body::Kind;

/// Something that reaches a client at a time of its own.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Awaited<'p> {
    PlayerState,
    Controller,
    /// A replicated property.
    Member(Member<'p>),
}

impl Awaited<'_> {
    pub fn describe(self) -> String {
        match self {
            Self::PlayerState => "the player state".to_owned(),
            Self::Controller => "the controller".to_owned(),
            Self::Member(member) => format!("`{}`", member.symbol()),
        }
    }
}

/// An engine hook of a player's start-up, and the calls by which it reaches some function.
#[derive(Clone)]
pub(crate) struct EntryPoint<'p> {
    pub hook: &'static InitHook,
    pub path: CallPath<'p>,
}

impl EntryPoint<'_> {
    pub fn runs(&self, with_authority: bool) -> bool {
        let excluded = if with_authority { super::Side::Clients } else { super::Side::Server };
        (if with_authority { self.hook.on_authority } else { self.hook.on_clients })
            && self.path.steps.iter().all(|step| step.guarded_side() != Some(excluded))
    }
}

impl<'p> Expr<'p> {
    /// Whether it fetches the player state of this object, or of the pawn or controller that it belongs to.
    pub fn is_own_player_state(self) -> bool {
        self.is_own(engine::PLAYER_STATE_GETTERS) || self.fronts(Self::is_own_player_state)
    }

    pub fn is_own_controller(self) -> bool {
        self.is_own(engine::CONTROLLER_GETTERS) || self.fronts(Self::is_own_controller)
    }

    fn is_own(self, getters: &[&str]) -> bool {
        let is_owner = |holder: Self| {
            let holder = holder.source();
            *holder.kind() == Kind::This
                || (holder.is_named_any(engine::OWNER_GETTERS) || holder.is_named_any(engine::CONTROLLER_GETTERS))
                    && holder.receiver().is_none()
        };
        self.is_named_any(getters)
            && self.qualifier().is_empty()
            && self.member().is_none()
            && self.receiver().is_none_or(is_owner)
    }

    /// Whether it calls a getter of this class that only returns such a value, cast.
    fn fronts(self, is_wanted: fn(Self) -> bool) -> bool {
        let getter = self
            .name()
            .starts_with("Get")
            .then(|| self.helper())
            .flatten()
            .filter(|getter| getter.size() < 200 && *getter != self.function);
        getter
            .and_then(|getter| getter.returns().last()?.child(0))
            .map(Self::source)
            .is_some_and(|value| value.helper().is_none() && is_wanted(value))
    }

    /// What it stands for, if that is data which arrives by replication.
    pub fn awaited(self) -> Option<Awaited<'p>> {
        if self.is_own_player_state() {
            Some(Awaited::PlayerState)
        } else if self.is_own_controller() {
            Some(Awaited::Controller)
        } else {
            self.member_read()
                .filter(|member| {
                    member.field.is_replicated()
                        && !member.field.ty.is("bool")
                        && !member.field.ty.is_number()
                        && member.is_set_at_run_time()
                })
                .map(Awaited::Member)
        }
    }
}

impl<'p> Func<'p> {
    /// Whether it belongs to a pawn, a controller, a player state, a HUD or a component.
    pub fn serves_a_player(self) -> bool {
        self.is_in_any(&[engine::PAWN, engine::PLAYER_CONTROLLER, engine::PLAYER_STATE, engine::HUD, engine::COMPONENT])
    }

    /// The start-up hooks that call it at once, itself included.
    pub fn entry_points(self) -> Vec<EntryPoint<'p>> {
        let paths = self
            .callers_through(|used| {
                used.is_immediate() && used.site.sent_rpc().is_none() && used.site.qualifier() != "Super"
            })
            .take_while(|path| path.steps.len() <= 4);
        paths
            .filter_map(|path| Some(EntryPoint { hook: engine::init_hook_named(path.start.name())?, path }))
            .filter(|entry| entry.path.start.serves_a_player())
            .collect()
    }
}

impl<'p> Class<'p> {
    /// Every version of a hook that can run on one of its objects.
    pub fn hooks_named(self, name: &str) -> Vec<Func<'p>> {
        self.family().filter_map(|class| class.function(name)).collect()
    }

    /// The pointers that a client only fills in once its player state has arrived, each with where it does.
    pub fn members_from_player_state(self) -> Vec<(Member<'p>, Expr<'p>)> {
        let arrivals = self
            .with_ancestors()
            .filter_map(|class| class.function(engine::PLAYER_STATE_NOTIFY))
            .flat_map(Func::with_helpers);
        let writes = arrivals.flat_map(Func::writes).filter(|write| {
            write.is_own
                && write.replaces()
                && write.member.field.ty.is_pointer()
                && !write.member.field.is_replicated()
        });
        let is_from_state =
            |write: &super::Write<'p>| write.values().any(|value| value.derives_from(&Expr::is_own_player_state));
        writes
            .filter(is_from_state)
            .filter(|write| write.member.is_set_at_run_time())
            .map(|write| (write.member, write.site))
            .collect()
    }
}

impl<'p> Class<'p> {
    pub fn takes_player_input(self) -> bool {
        self.family().any(|relative| {
            relative
                .function("SetupPlayerInputComponent")
                .is_some_and(|setup| setup.mentions_any(engine::INPUT_BINDERS) || setup.size() > 120)
        })
    }

    /// It names an AI controller, and no player steers it.
    pub fn is_ai_pawn(self) -> bool {
        let is_named_so = ["Enemy", "Monster", "Minion", "NPC", "Bot", "AI"]
            .iter()
            .any(|word| self.name().split(word).skip(1).any(|rest| !rest.starts_with(char::is_lowercase)));
        (is_named_so
            || self
                .with_ancestors()
                .flat_map(Class::constructors)
                .any(|constructor| constructor.mentions_any(engine::AI_PAWN_WORDS)))
            && !self.takes_player_input()
    }

    /// The constructors that name it.
    fn makers(self) -> impl Iterator<Item = Func<'p>> {
        self.file
            .project
            .functions_mentioning(self.name())
            .filter(move |function| function.is_constructor() && function.owner() != self.name())
    }

    pub fn is_default_subobject(self) -> bool {
        self.makers().next().is_some()
    }

    /// For a component: false only where C++ shows that it belongs to something else.
    pub fn may_be_part_of_a_player(self) -> bool {
        let is_players =
            |maker: Func<'_>| maker.is_in_any(&[engine::PAWN, engine::PLAYER_CONTROLLER, engine::PLAYER_STATE]);
        !self.is_a("UGameStateComponent") && (!self.is_default_subobject() || self.makers().any(is_players))
    }
}

impl Func<'_> {
    /// Whether it mentions a getter of its own class that gives a player state. Needs no parse.
    pub fn names_a_player_state_getter(self) -> bool {
        let methods = self.class().into_iter().flat_map(Class::with_ancestors).flat_map(Class::own_methods);
        methods.map(|method| method.signature).any(|getter| {
            getter.returns.class().ends_with("State") && getter.parameters.is_empty() && self.mentions(&getter.name)
        })
    }
}

impl Member<'_> {
    /// A default subobject is there from the start, on every machine.
    pub fn is_set_at_run_time(self) -> bool {
        !self
            .class
            .constructors()
            .into_iter()
            .flat_map(Func::writes)
            .any(|write| write.member == self && write.values().any(|value| value.peeled().is_call()))
    }
}
