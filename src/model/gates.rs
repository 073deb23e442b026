//! Initialisation gates: functions that start-up hooks share, which return early until their data is there and
//! then announce that the character is ready.

use super::player_data::{Awaited, EntryPoint};
use super::{Class, Deferral, Expr, Func};
use crate::engine;
use crate::syntax::body::Kind;

const GATE_WORDS: &[&str] = &["Init", "Ready", "Setup", "SetUp"];

pub(crate) struct Gate<'p> {
    pub function: Func<'p>,
    pub entry_points: Vec<EntryPoint<'p>>,
    /// The calls that announce readiness. With none, its work is the announcement.
    pub events: Vec<Expr<'p>>,
    pub waits: Vec<Wait<'p>>,
    /// The timers that call it again.
    pub retries: Vec<Expr<'p>>,
    /// The delegates that call it again.
    pub signals: Vec<Expr<'p>>,
    /// The statement whose guards decide that it is ready.
    pub passage: Expr<'p>,
}

#[derive(Clone, Copy)]
pub(crate) struct Wait<'p> {
    pub data: Awaited<'p>,
    pub test: Expr<'p>,
}

impl<'p> Expr<'p> {
    /// Whether it is a call that tells Blueprints or subscribers that something happened.
    pub fn is_announcement(self) -> bool {
        let is_own_delegate = self.is_call_to(engine::DELEGATE_FIRERS)
            && self.receiver().is_some_and(|delegate| matches!(delegate.kind(), Kind::Name(_)));
        let is_own_event = || {
            matches!(self.kind(), Kind::Call(_)) && self.declared().is_some_and(|method| method.is_blueprint_event())
        };
        self.is_discarded()
            && (is_own_delegate
                || is_own_event()
                || self.project().config().init.gate.iter().any(|contract| self.fires(&contract.event)))
    }

    /// The event's name: that of the delegate for a broadcast.
    pub fn event_name(self) -> &'p str {
        self.receiver().filter(|_| self.is_call_to(engine::DELEGATE_FIRERS)).unwrap_or(self).name()
    }

    pub fn fires(self, event: &str) -> bool {
        self.calls(event) || (self.is_call() && self.event_name() == event)
    }

    /// The data that its guards show to be there, each with the test.
    pub fn waits(self) -> Vec<Wait<'p>> {
        let mut waits: Vec<Wait<'p>> = Vec::new();
        for guard in self.guards().filter(|guard| !guard.is_assert).collect::<Vec<_>>().into_iter().rev() {
            for data in
                guard.known_parts().into_iter().filter(|(_, truth)| *truth).filter_map(|(part, _)| part.awaited())
            {
                waits.extend(
                    waits.iter().all(|known| known.data != data).then_some(Wait { data, test: guard.condition }),
                );
            }
        }
        waits
    }

    /// The getters that a `[[init.gate]]` requires of this event and that no guard on the way has tested.
    pub fn untested_requirements(self) -> Vec<&'p str> {
        let contracts = self.project().config().init.gate.iter().filter(|contract| self.fires(&contract.event));
        let is_tested = |site: Self, getter: &str| {
            let is_getter = |part: Self| {
                part.identifier().is_some()
                    && (part.name() == getter || getter.strip_prefix("Get") == Some(part.name()))
            };
            site.knows(&|atom, truth| atom.may_vouch_for(truth, &is_getter))
        };
        let is_tested_by_callers = |getter: &str| {
            let open = self.function.callers_through(|used| used.is_immediate() && !is_tested(used.site, getter));
            open.map(|path| path.start).all(|caller| {
                caller.seat().is_none()
                    && !caller.is_open_to_blueprints()
                    && caller.uses().next().is_some()
                    && caller.uses().all(|used| used.is_immediate() || is_tested(used.site, getter))
            })
        };
        let getters = contracts
            .flat_map(|contract| &contract.requires)
            .map(|getter| getter.rsplit("::").next().unwrap_or(getter).trim_end_matches("()"));
        getters.filter(|getter| !is_tested(self, getter) && !is_tested_by_callers(getter)).collect()
    }
}

impl<'p> Func<'p> {
    /// The engine's init-state chain as a gate: this is its test, and `CheckDefaultInitialization` drives it.
    pub fn init_state_gate(self) -> Option<Gate<'p>> {
        let driver = (self.name() == engine::INIT_STATE_TEST)
            .then(|| self.class()?.function(engine::INIT_STATE_DRIVER))
            .flatten()?;
        let mut waits: Vec<Wait<'p>> = Vec::new();
        for test in
            self.nodes().filter(|node| matches!(node.kind(), Kind::If | Kind::Return)).filter_map(|node| node.child(0))
        {
            for data in test.descendants().filter_map(|part| part.source().awaited()) {
                waits.extend(waits.iter().all(|known| known.data != data).then_some(Wait { data, test }));
            }
        }
        let (entry_points, passage) = (driver.entry_points(), driver.root());
        Some(Gate {
            function: driver,
            entry_points,
            events: Vec::new(),
            waits,
            retries: Vec::new(),
            signals: Vec::new(),
            passage,
        })
    }

    pub fn gate(self) -> Option<Gate<'p>> {
        if !self.serves_a_player() {
            return None;
        }
        let is_named_so = GATE_WORDS.iter().any(|word| self.name().contains(word));
        let may_announce = || {
            self.mentions_any(engine::DELEGATE_FIRERS)
                || self.class().is_some_and(|class| {
                    class
                        .with_ancestors()
                        .flat_map(Class::own_methods)
                        .any(|it| it.is_blueprint_event() && self.mentions(&it.signature.name))
                })
        };
        let may_wait =
            || self.mentions_any(engine::PLAYER_STATE_GETTERS) || self.mentions_any(engine::CONTROLLER_GETTERS);
        let has_contract = || self.project().config().init.gate.iter().any(|contract| self.mentions(&contract.event));
        if (!self.parameters().is_empty() && !is_named_so)
            || !(is_named_so
                || has_contract()
                || may_announce()
                || (may_wait() && self.mentions_any(engine::TIMER_CALLS)))
            || self.seat().is_some()
            || engine::init_hook_named(self.name()).is_some()
        {
            return None;
        }
        let direct = || self.calls().filter(|call| call.deferral().is_none());
        let announces = |call: &Expr<'p>| {
            call.is_announcement()
                || call.helper().is_some_and(|helper| {
                    helper != self
                        && helper.size() < 400
                        && helper.calls().any(|inner| inner.is_announcement() && !inner.is_conditional())
                })
        };
        let is_failure = |call: &Expr<'p>| {
            ["Fail", "Timeout", "TimedOut", "Error"].iter().any(|word| call.event_name().contains(word))
        };
        let events: Vec<_> = direct().filter(announces).filter(|call| !is_failure(call)).collect();
        let work = || {
            direct()
                .filter(|call| call.is_discarded() && !call.is_log() && !call.is_named_any(engine::TIMER_CALLS))
                .max_by_key(|call| call.waits().len())
        };
        let passage = events.iter().copied().max_by_key(|event| event.waits().len()).or_else(work)?;
        let waits = passage.waits();
        let is_init_event = events
            .iter()
            .any(|event| GATE_WORDS.iter().any(|word| event.event_name().contains(word)) || has_contract());
        if waits.is_empty() && !is_init_event {
            return None;
        }
        let (entry_points, mut retries, mut signals) = (self.entry_points(), Vec::new(), Vec::new());
        for path in self
            .callers_through(|used| used.is_immediate() && matches!(used.site.kind(), Kind::Call(_)))
            .take_while(|path| path.steps.len() <= 1)
        {
            for deferral in path.start.uses().filter_map(|used| used.deferral()) {
                match deferral {
                    Deferral::Timer(timer) => retries.push(timer),
                    Deferral::Delegate(signal) | Deferral::Listener(signal) => signals.push(signal),
                    _ => {}
                }
            }
        }
        let is_gate = !entry_points.is_empty()
            && (is_init_event
                || (!events.is_empty() && (is_named_so || entry_points.len() > 1))
                || !retries.is_empty()
                || (is_named_so
                    && entry_points.len() + signals.len() > 1
                    && waits.iter().any(|wait| wait.data == Awaited::PlayerState)));
        is_gate.then_some(Gate { function: self, entry_points, events, waits, retries, signals, passage })
    }
}

impl<'p> Func<'p> {
    /// In a gate or an init-state test: each test of the controller that stands between it and being ready, with
    /// whether it spares the pawns that never get one.
    pub fn controller_demands(self) -> Vec<(Expr<'p>, bool)> {
        let is_controller = |part: Expr<'p>| part.is_own_controller();
        if self.name() == engine::INIT_STATE_TEST {
            let refusals =
                self.returns().filter(|exit| exit.child(0).is_some_and(|value| *value.kind() == Kind::Bool(false)));
            let demand = |exit: Expr<'p>| {
                Some((
                    exit.guards()
                        .next()
                        .map(|guard| guard.condition)
                        .filter(|test| test.derives_from(&is_controller))?,
                    exit.is_role_aware(),
                ))
            };
            let by_value = self.returns().filter_map(|exit| {
                let value = exit.child(0).filter(|value| !value.is_literal())?;
                let when_true = super::Guard::assuming(value);
                when_true.proves(&|atom, truth| truth && is_controller(atom)).then(|| (value, exit.is_role_aware()))
            });
            return refusals.filter_map(demand).chain(by_value).collect();
        }
        let Some(gate) = self.gate() else { return Vec::new() };
        let tests = gate.passage.guards().map(|guard| guard.condition).chain(
            gate.passage
                .possible_exits()
                .filter_map(|exit| exit.descendants().skip(1).find(|part| is_controller(*part))),
        );
        let is_demanded = gate.waits.iter().any(|wait| wait.data == Awaited::Controller);
        let is_limited = gate.passage.is_role_aware()
            || gate.entry_points.iter().all(|entry| {
                !entry.runs(false)
                    || entry.hook.follows_possession
                    || entry.path.steps.iter().any(|step| step.is_role_aware())
            });
        let test = gate
            .waits
            .iter()
            .find(|wait| wait.data == Awaited::Controller)
            .map(|wait| wait.test)
            .or_else(|| tests.into_iter().find(|test| test.derives_from(&is_controller)));
        test.map(|test| (test, !is_demanded || is_limited)).into_iter().collect()
    }
}
