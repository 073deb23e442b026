//! Where a function runs: each way that control gets into it, traced up to an engine hook or a guard.

use std::collections::VecDeque;

use super::expr::ExprId;
use super::function::FuncId;
use super::{CallPath, Class, Deferral, Expr, Func, Side, Use};
use crate::engine;
use crate::survey::{RpcKind, Runs};
use crate::syntax::body::Kind;

const MAX_VISITED: usize = 120;

/// What sets some code going.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Seat {
    /// A server RPC, hook or class, or an authority guard.
    Server,
    /// A rep-notify or a fast-array callback.
    Notify,
    /// A guard that only remote clients pass.
    RemoteClient,
    /// A widget, input or a client RPC: a player's machine, which can be the listen host.
    Player,
    Multicast,
    /// A hook or an overlap that fires on every machine that has the object.
    Everywhere,
    Construction,
    Teardown,
    /// A Blueprint, the engine or a delegate that we cannot follow.
    Unknown,
}

impl Seat {
    pub fn includes_clients(self) -> bool {
        matches!(self, Self::Notify | Self::RemoteClient | Self::Player | Self::Multicast | Self::Everywhere)
    }
}

pub(super) type StoredOrigin = (Seat, FuncId, Vec<ExprId>);

#[derive(Clone)]
pub(crate) struct Origin<'p> {
    pub seat: Seat,
    pub path: CallPath<'p>,
}

impl Class<'_> {
    fn is_game_mode_component(self) -> bool {
        self.name().contains("GameMode") && self.is_a(engine::COMPONENT)
    }
}

impl<'p> Origin<'p> {
    /// Whether the way from here to `site` waits on a flag that does not replicate and that no client is known to set.
    pub fn waits_on_server_flag(&self, site: Expr<'p>) -> bool {
        let is_server_flag = |part: Expr<'p>| {
            let flag = part
                .own_member()
                .filter(|flag| flag.field.ty.is("bool") && !flag.field.is_replicated() && !flag.field.is_editable());
            let writers = flag.map(|flag| flag.writers()).unwrap_or_default();
            let mut raisers = writers
                .iter()
                .filter(|write| write.values().all(|value| *value.kind() != Kind::Bool(false)))
                .peekable();
            raisers.peek().is_some() && raisers.all(|write| write.site.runs() == Runs::Server)
        };
        self.path.ending_in(site).any(|step| step.knows(&|atom, truth| truth && is_server_flag(atom)))
    }

    /// Such as "`AShip::BeginPlay`", or "the `OnActorHit` handler".
    pub fn describe(&self) -> String {
        match self.path.steps.first().and_then(|&site| Use { site }.deferral()) {
            Some(Deferral::Delegate(delegate)) => format!("the `{}` handler", delegate.name()),
            Some(Deferral::Input) => "player input".to_owned(),
            _ => format!("`{}`", self.path.start.symbol()),
        }
    }
}

impl<'p> Func<'p> {
    /// What its own declaration says about where it runs.
    pub fn seat(self) -> Option<Seat> {
        let is_hook = |names: &[&str]| names.contains(&self.name()) && !self.owner().is_empty();
        Some(match self.rpc_kind() {
            Some(RpcKind::Server) => Seat::Server,
            Some(RpcKind::Client) => Seat::Player,
            Some(RpcKind::Multicast) => Seat::Multicast,
            None if self.is_constructor() || self.is_initialiser() || is_hook(engine::CONSTRUCTION_HOOKS) => {
                Seat::Construction
            }
            None if self.is_in_any(engine::SERVER_CLASSES) || self.name().ends_with(engine::VALIDATE_SUFFIX) => {
                Seat::Server
            }
            None if self.class().is_some_and(Class::is_game_mode_component) => Seat::Server,
            None if self.is_teardown() => Seat::Teardown,
            None if self.is_notify() => Seat::Notify,
            None if self.is_in_any(engine::UI_CLASSES) || is_hook(engine::LOCAL_PLAYER_HOOKS) => Seat::Player,
            None if is_hook(engine::SERVER_HOOKS) && self.overrides_the_engine() => Seat::Server,
            None if is_hook(engine::EVERYWHERE_HOOKS)
                && self.class().is_none_or(|class| class.is_any(&[engine::ACTOR, engine::COMPONENT])) =>
            {
                Seat::Everywhere
            }
            None => return None,
        })
    }

    /// A component's own `TakeDamage` only shares its name with the actor's hook.
    fn overrides_the_engine(self) -> bool {
        let first = self.class().and_then(|class| class.methods_named(self.name()).last());
        !engine::COMMON_HOOK_NAMES.contains(&self.name())
            || self.mentions("Super")
            || first.is_none_or(|method| method.signature.is_override)
    }

    /// Every way into it, nearest first. There is always one.
    pub fn origins(self) -> Vec<Origin<'p>> {
        let project = self.project();
        let stored = project.remember(&self.memo().origins, ("origins", self.id()), || self.find_origins());
        let origin = |(seat, start, steps): &StoredOrigin| {
            let steps = steps.iter().map(|&step| Expr::from_id(project, step)).collect();
            Origin { seat: *seat, path: CallPath { start: Func::from_id(project, *start), steps } }
        };
        stored.iter().map(origin).collect()
    }

    fn find_origins(self) -> Vec<StoredOrigin> {
        let (mut found, mut seen) = (Vec::new(), vec![self.id()]);
        let mut pending: VecDeque<(Func<'p>, Vec<ExprId>)> = VecDeque::from([(self, Vec::new())]);
        while let Some((function, steps)) = pending.pop_front() {
            let seat = if seen.len() > MAX_VISITED { Some(Seat::Unknown) } else { function.seat() };
            found.extend(seat.map(|seat| (seat, function.id(), steps.clone())));
            // Servers call rep-notifies by hand.
            if seat.is_some_and(|seat| seat != Seat::Notify || engine::init_hook_named(function.name()).is_some()) {
                continue;
            }
            let uses: Vec<_> = function.uses().filter(|used| used.caller() != function).collect();
            if seat.is_none() && (uses.is_empty() || function.is_open_to_blueprints()) {
                let seat = if function.has_specifier("BlueprintAuthorityOnly") { Seat::Server } else { Seat::Unknown };
                found.push((seat, function.id(), steps.clone()));
            }
            for used in uses {
                let steps = [&[used.site.stored()], &steps[..]].concat();
                if let Some(seat) = used.seat() {
                    found.push((seat, used.caller().id(), steps));
                } else if !seen.contains(&used.caller().id()) {
                    seen.push(used.caller().id());
                    pending.push_back((used.caller(), steps));
                }
            }
        }
        if found.is_empty() { vec![(Seat::Unknown, self.id(), Vec::new())] } else { found }
    }

    pub fn is_open_to_blueprints(self) -> bool {
        ["BlueprintCallable", "BlueprintPure", "Exec"].iter().any(|name| self.has_specifier(name))
    }

    fn is_server_only_by_itself(self) -> bool {
        self.seat() == Some(Seat::Server)
    }
}

impl Use<'_> {
    /// What this use settles by itself; `None` where the answer lies with the caller's callers.
    fn seat(self) -> Option<Seat> {
        match (self.site.guarded_side(), self.deferral()) {
            (Some(Side::Server), _) => Some(Seat::Server),
            (Some(Side::Clients), _) => Some(Seat::RemoteClient),
            _ if self.caller().is_server_only_by_itself() => Some(Seat::Server),
            (_, None | Some(Deferral::Timer(_))) => None,
            (_, Some(Deferral::Input)) => Some(Seat::Player),
            (_, Some(Deferral::Delegate(delegate))) if delegate.is_named_any(engine::SERVER_DELEGATES) => {
                Some(Seat::Server)
            }
            (_, Some(Deferral::Delegate(delegate))) if delegate.is_named_any(engine::EVERYWHERE_DELEGATES) => {
                matches!(self.caller().seat(), Some(Seat::Construction | Seat::Everywhere)).then_some(Seat::Everywhere)
            }
            _ if self.caller().seat() == Some(Seat::Player) => Some(Seat::Player),
            _ => Some(Seat::Unknown),
        }
    }
}

impl<'p> Expr<'p> {
    /// Every way to this statement.
    pub fn origins(self) -> Vec<Origin<'p>> {
        let own = |seat: Seat| vec![Origin { seat, path: CallPath { start: self.function, steps: Vec::new() } }];
        let seat = if self.enclosing_lambda().is_some() && self.is_call() { Use { site: self }.seat() } else { None };
        match self.guarded_side() {
            Some(Side::Server) => own(Seat::Server),
            Some(Side::Clients) => own(Seat::RemoteClient),
            None => seat.map_or_else(|| self.function.origins(), own),
        }
    }

    pub fn runs(self) -> Runs {
        let seats: Vec<Seat> = self.origins().iter().map(|origin| origin.seat).collect();
        if seats.iter().all(|seat| *seat == Seat::Server) {
            Runs::Server
        } else if seats.iter().all(|seat| matches!(seat, Seat::Notify | Seat::RemoteClient)) {
            Runs::Clients
        } else if seats.iter().any(|seat| seat.includes_clients())
            && seats.iter().any(|seat| !matches!(seat, Seat::Notify | Seat::RemoteClient | Seat::Unknown))
        {
            Runs::Both
        } else {
            Runs::Unknown
        }
    }
}
