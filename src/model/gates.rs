//! Initialisation gates: functions that start-up hooks share, which return early until their data is there and
//! then announce that the character is ready.

use super::player_data::{Awaited, EntryPoint};
use super::{Class, Deferral, Expr, Func, Member, Seat, Write};
use crate::engine;
use crate::survey::{Flow, FlowVerdict, Starved};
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

/// How a gate can miss its data for good.
pub(crate) enum Stall<'p> {
    NothingWakesIt,
    OnlyANotifyWakesIt,
    SilentWriter(Write<'p>),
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
            site.knows(&|atom, truth| {
                truth
                    && atom.identifier().is_some()
                    && (atom.name() == getter || getter.strip_prefix("Get") == Some(atom.name()))
            })
        };
        let is_tested_by_callers = |getter: &str| {
            let open = self.function.callers_through(|used| used.is_immediate() && !is_tested(used.site, getter));
            open.map(|path| path.start).all(|caller| {
                caller.seat().is_none()
                    && !caller.is_open_to_blueprints()
                    && caller.uses().next().is_some()
                    && caller.uses().all(|used| used.is_immediate())
            })
        };
        let getters = contracts
            .flat_map(|contract| &contract.requires)
            .map(|getter| getter.rsplit("::").next().unwrap_or(getter).trim_end_matches("()"));
        getters.filter(|getter| !is_tested(self, getter) && !is_tested_by_callers(getter)).collect()
    }
}

impl<'p> Func<'p> {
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

impl<'p> Gate<'p> {
    pub fn entries_in(&self, flow: Flow) -> impl Iterator<Item = &EntryPoint<'p>> {
        let is_open = self.passage.guarded_side()
            != Some(if flow.has_authority() { super::Side::Clients } else { super::Side::Server });
        self.entry_points.iter().filter(move |entry| is_open && entry.runs(flow.has_authority()))
    }

    fn is_polled(&self) -> bool {
        !self.retries.is_empty() || self.function.origins().iter().any(|origin| origin.path.start.is_tick())
    }

    /// The first wait that can last for ever in this flow.
    pub fn stall(&self, flow: Flow) -> Option<(Wait<'p>, Stall<'p>)> {
        let is_meant_for_flow =
            self.entries_in(flow).next().is_some() || (flow.has_authority() && self.is_the_only_announcer());
        let waits = self.waits.iter().filter(|_| is_meant_for_flow && !self.is_polled());
        waits.copied().find_map(|wait| Some((wait, self.missed(wait.data, flow)?)))
    }

    /// With no other way to the event, a host needs this gate too, unless it is guarded as being for clients.
    fn is_the_only_announcer(&self) -> bool {
        let is_elsewhere = |event: &Expr<'p>| {
            self.function
                .project()
                .functions_mentioning(event.event_name())
                .any(|other| other != self.function && other.owner() == self.function.owner())
        };
        !self.events.is_empty() && !self.events.iter().any(is_elsewhere) && self.passage.guarded_side().is_none()
    }

    fn missed(&self, data: Awaited<'p>, flow: Flow) -> Option<Stall<'p>> {
        let has = |wakes: fn(&engine::InitHook) -> bool| self.entries_in(flow).any(|entry| wakes(entry.hook));
        let has_notify = self.entry_points.iter().any(|entry| !entry.hook.on_authority);
        let unwoken =
            if flow.has_authority() && has_notify { Stall::OnlyANotifyWakesIt } else { Stall::NothingWakesIt };
        let Awaited::Member(member) = data else {
            // A controller has its player state before it begins play, and a component hears of its pawn in ways of its own.
            let is_woken = match (flow.has_authority(), data) {
                _ if self.signals.iter().any(|signal| signal.member().is_none())
                    || !self.function.is_in_any(&[engine::PAWN, engine::PLAYER_CONTROLLER]) =>
                {
                    true
                }
                (true, _) => {
                    has(|hook| hook.follows_possession) || (has(|_| true) && !self.function.is_in(engine::PAWN))
                }
                (false, Awaited::PlayerState) => has(|hook| hook.brings_player_state),
                (false, _) => has(|hook| hook.follows_possession),
            };
            return (!is_woken).then_some(unwoken);
        };
        // With authority, an editable property may hold its value from the start.
        if flow.has_authority() && member.field.is_editable() {
            return None;
        }
        let is_notified = member.notify().is_some_and(|notify| self.is_woken_by(notify, None, 3));
        if !flow.has_authority() {
            return (!is_notified).then_some(Stall::NothingWakesIt);
        }
        let is_setup = |write: &Write<'p>| {
            write.values().all(|value| *value.kind() == Kind::Null)
                || matches!(write.site.function.seat(), Some(Seat::Construction | Seat::Notify | Seat::Teardown))
        };
        let writers: Vec<_> = member.writers().into_iter().filter(|write| !is_setup(write)).collect();
        let silent = writers.iter().copied().find(|write| !self.is_woken_after(write.site, member))?;
        let is_hooked = !self.signals.is_empty() || writers.iter().any(|write| self.is_woken_after(write.site, member));
        Some(if is_hooked {
            Stall::SilentWriter(silent)
        } else if is_notified {
            Stall::OnlyANotifyWakesIt
        } else {
            Stall::NothingWakesIt
        })
    }

    /// Whether a wake-up follows `site`, in its function or after each call of that.
    fn is_woken_after(&self, site: Expr<'p>, member: Member<'p>) -> bool {
        let mut calls = site.function.uses().peekable();
        let by_callers =
            calls.peek().is_some() && calls.all(|used| self.is_woken_by(used.caller(), Some(used.site), 2));
        self.is_woken_by(site.function, Some(site), 3)
            || by_callers
            || site.function == self.function
            || member.class.constructors().contains(&site.function)
    }

    /// Whether `function`, once it has run `after`, is certain to call the gate or to fire a delegate that does.
    fn is_woken_by(&self, function: Func<'p>, after: Option<Expr<'p>>, depth: u32) -> bool {
        let is_signal = |call: Expr<'p>| {
            call.is_call_to(engine::DELEGATE_FIRERS)
                && self.signals.iter().any(|signal| signal.name() == call.event_name())
        };
        let wakes = |call: Expr<'p>| {
            is_signal(call)
                || call.local_callee().is_some_and(|callee| {
                    callee == self.function || (depth > 0 && self.is_woken_by(callee, None, depth - 1))
                })
        };
        // Only a flag that the caller chooses is a way to skip it; a null test or a role test is not.
        let is_optional = |call: Expr<'p>| {
            let is_flag = |part: Expr<'p>| {
                (part.parameter_index().is_some() || part.own_member().is_some())
                    && part.ty().is_some_and(|ty| ty.is("bool"))
            };
            let own = call.guards().filter(|guard| {
                after.is_none_or(|after| after.guards().all(|shared| shared.condition != guard.condition))
            });
            own.flat_map(|guard| guard.condition.descendants())
                .filter(|part| is_flag(*part))
                .any(|flag| flag.parameter_index().is_none_or(|index| can_be_switched_off(function, index)))
        };
        function
            .calls()
            .filter(|call| after.is_none_or(|after| after.is_before(*call)))
            .any(|call| wakes(call) && !is_optional(call))
    }

    /// Whether it tests a member that passing it sets, or a flag like that in a helper.
    pub fn is_once_only(&self, event: Expr<'p>) -> bool {
        let announcer = event.helper().filter(|_| !event.is_announcement());
        let written: Vec<_> =
            self.function.with_helpers().take(8).flat_map(Func::writes).map(|write| write.member).collect();
        let is_latch = |part: Expr<'p>| {
            part.member_read().is_some_and(|member| written.contains(&member))
                || part.local().is_some_and(|local| local.is_static)
        };
        let is_latched = |site: Expr<'p>| {
            let is_closed = |guard: super::guards::Guard<'p>| {
                guard.known_parts().iter().any(|(part, truth)| {
                    (!truth && is_latch(*part))
                        || (matches!(part.kind(), Kind::Binary(_)) && part.children().any(is_latch))
                })
            };
            site.guards().any(is_closed)
        };
        is_latched(event)
            || announcer.is_some_and(|helper| helper.calls().any(|call| call.is_announcement() && is_latched(call)))
            || self.entry_points.iter().all(|entry| entry.path.steps.iter().any(|step| is_latched(*step)))
    }

    pub fn repeats_in(&self, flow: Flow) -> bool {
        self.entries_in(flow).count() > 1 && self.events.iter().any(|event| !self.is_once_only(*event))
    }

    pub fn verdict(&self, flow: Flow) -> FlowVerdict {
        let is_blind = self.waits.is_empty()
            && self.entries_in(flow).any(|entry| !flow.has_authority() || !entry.hook.follows_possession);
        let breaks_contract = self.events.iter().any(|event| !event.untested_requirements().is_empty());
        FlowVerdict {
            can_fire_early: is_blind || breaks_contract,
            can_fire_twice: self.repeats_in(flow),
            can_stall: self.stall(flow).is_some(),
        }
    }

    pub fn starved(&self) -> Starved {
        let on_failure = |node: &Expr<'p>| {
            !self.passage.runs_whenever(*node) && (node.is_conditional() || !node.is_before(self.passage))
        };
        let is_report = |node: Expr<'p>| {
            let is_quiet = node.arguments().any(|level| level.name().ends_with("Verbose"));
            (node.is_log() && !is_quiet)
                || node.is_call_to(engine::ENSURES)
                || (node.is_call() && node.is_announcement() && !self.events.contains(&node))
        };
        let is_limit = |part: Expr<'p>| {
            matches!(part.kind(), Kind::Binary(operator) if operator.is_ordering())
                && !part.descendants().any(|inner| inner.name() == "Num" || inner.is_role_test())
        };
        let is_bounded = |timer: &Expr<'p>| {
            timer.guards().any(|guard| guard.condition.derives_from(&is_limit))
                || self
                    .function
                    .nodes()
                    .any(|node| is_limit(node) && node.descendants().any(|part| part.own_member().is_some()))
        };
        if self.function.nodes().filter(on_failure).any(is_report) || self.retries.iter().any(is_bounded) {
            Starved::Reports
        } else if self.endless_retry().is_some() {
            Starved::RetriesForever
        } else {
            Starved::WaitsSilently
        }
    }

    /// A timer that the gate arms again itself, or one that loops.
    pub fn endless_retry(&self) -> Option<Expr<'p>> {
        self.retries.iter().copied().find(|timer| {
            self.function.with_helpers().any(|helper| helper == timer.function)
                || timer.arguments().any(|argument| *argument.kind() == Kind::Bool(true))
        })
    }
}

/// Whether some caller can pass something other than `true`.
fn can_be_switched_off(function: Func<'_>, index: usize) -> bool {
    let mut calls = function.uses().peekable();
    calls.peek().is_none()
        || function.is_open_to_blueprints()
        || calls.any(|used| used.site.argument(index).is_some_and(|value| *value.kind() != Kind::Bool(true)))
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
            return refusals.filter_map(demand).collect();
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
