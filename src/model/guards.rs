//! The conditions that dominate a statement, and what they prove.

use super::{Expr, Func};
use crate::engine;
use crate::syntax::body::{Cause, Kind, Operator, ScopeId};

/// How many locals and predicate functions a proof may look through.
const MAX_STEPS: u32 = 5;

/// Says whether a condition with no logic left in it, having this result, is the evidence sought.
pub(crate) type Evidence<'a, 'p> = &'a dyn Fn(Expr<'p>, bool) -> bool;

/// A condition whose result is known.
#[derive(Clone, Copy)]
pub(crate) struct Guard<'p> {
    pub condition: Expr<'p>,
    pub truth: bool,
    pub is_assert: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Proof {
    None,
    /// A pointer is null. In `if (Owner && !Owner->HasAuthority()) return;` that way out is not meant to count.
    NullPointer,
    Found,
}

impl<'p> Expr<'p> {
    pub(super) fn causes_from(self, scope: ScopeId) -> impl Iterator<Item = (ScopeId, Cause)> {
        let scopes = &self.body.scopes;
        std::iter::successors(Some(scope), |&id| (id != 0).then(|| scopes[id as usize].parent))
            .map(|id| (id, scopes[id as usize].cause))
    }

    fn causes(self) -> impl Iterator<Item = Cause> {
        self.causes_from(self.node().scope).map(|(_, cause)| cause)
    }

    fn guards_from(self, scope: ScopeId) -> impl Iterator<Item = Guard<'p>> {
        self.causes_from(scope).filter_map(move |(_, cause)| match cause {
            Cause::Tested { condition, truth } => {
                Some(Guard { condition: self.at(condition), truth, is_assert: false })
            }
            Cause::Asserted(condition) => Some(Guard { condition: self.at(condition), truth: true, is_assert: true }),
            _ => None,
        })
    }

    /// Innermost first.
    pub fn guards(self) -> impl Iterator<Item = Guard<'p>> {
        self.guards_from(self.node().scope)
    }

    /// The subject and label of each `case` that it is in. No label is `default`, or a case that another falls into.
    pub fn cases(self) -> impl Iterator<Item = (Expr<'p>, Option<Expr<'p>>)> {
        self.causes().filter_map(move |cause| match cause {
            Cause::Case { subject, label } => Some((self.at(subject), label.map(|label| self.at(label)))),
            _ => None,
        })
    }

    /// The labels right above the statements of its innermost `case`.
    pub fn case_labels(self) -> Vec<Self> {
        let Some(switch) = self.ancestors().find(|node| *node.kind() == Kind::Switch) else { return Vec::new() };
        let mut earlier: Vec<_> = switch.children().skip(1).take_while(|part| part.is_before(self)).collect();
        earlier.reverse();
        let leaves = |part: &Self| {
            part.descendants()
                .last()
                .is_some_and(|last| matches!(last.statement().kind(), Kind::Return) || *last.kind() == Kind::Jump)
        };
        earlier.into_iter().take_while(|part| !leaves(part)).filter(|part| part.identifier().is_some()).collect()
    }

    /// The earlier statements that leave on only some of their paths.
    pub fn possible_exits(self) -> impl Iterator<Item = Expr<'p>> {
        self.causes().filter_map(move |cause| {
            if let Cause::MayHaveLeft(statement) = cause { Some(self.at(statement)) } else { None }
        })
    }

    pub fn enclosing_loops(self) -> impl Iterator<Item = Expr<'p>> {
        self.ancestors().filter(|node| *node.kind() == Kind::Loop)
    }

    /// Whether its function can run without it. A loop does not count.
    pub fn is_conditional(self) -> bool {
        self.guards().any(|guard| !guard.is_assert && !guard.is_loop_condition())
            || self.cases().next().is_some()
            || self.possible_exits().next().is_some()
    }

    /// [`Self::is_conditional`], leaving out the conditions around `lambda` if it lies in that.
    pub fn is_conditional_within(self, lambda: Self) -> bool {
        let mut inner = self.causes().take_while(|cause| !lambda.contains(self) || *cause != Cause::Lambda(lambda.id));
        // Whoever is handed a lambda may call it later, or never.
        inner.any(|cause| {
            matches!(cause, Cause::Lambda(_) | Cause::Tested { .. } | Cause::Case { .. } | Cause::MayHaveLeft(_))
        })
    }

    /// Whether `other`, in the same function, runs only under the conditions that this runs under.
    pub fn runs_whenever(self, other: Self) -> bool {
        let mut ours = self.causes_from(self.node().scope).filter(|(_, cause)| !matches!(cause, Cause::Asserted(_)));
        ours.all(|(scope, _)| other.causes_from(other.node().scope).any(|(theirs, _)| theirs == scope))
    }

    pub fn dominates(self, other: Self) -> bool {
        self.is_before(other) && self.runs_whenever(other)
    }

    /// Whether every way through this statement runs one of `sites`, or returns.
    pub fn always_runs_any(self, sites: &[Self]) -> bool {
        match self.kind() {
            Kind::Statement => self.child(0).is_some_and(|inner| sites.contains(&inner)),
            Kind::Return => true,
            Kind::Block => self.children().any(|inner| inner.always_runs_any(sites)),
            Kind::If => {
                let branches: Vec<_> =
                    self.children().skip_while(|part| *part.kind() == Kind::Statement).skip(1).collect();
                branches.len() == 2 && branches.iter().all(|branch| branch.always_runs_any(sites))
            }
            Kind::Switch => {
                sites.iter().any(|site| self.contains(*site) && site.cases().any(|(_, label)| label.is_none()))
            }
            _ => sites.contains(&self),
        }
    }

    /// Whether the conditions that dominate it hold the evidence.
    pub fn knows(self, evidence: Evidence<'_, 'p>) -> bool {
        self.guards().any(|guard| guard.proves(evidence))
    }

    /// Whether a value of the same function has been tested, and found valid, by here.
    pub fn knows_valid(self, value: Self) -> bool {
        let source = value.source();
        self.guards().any(|guard| {
            let is_tested = |atom: Expr<'p>, truth: bool| truth && (atom.is_same_as(value) || atom.is_same_as(source));
            !guard.is_assert && guard.proves(&is_tested)
        })
    }

    /// Whether, as a condition with this result, it may vouch for a value that `is_value` picks out. What no proof can
    /// follow gets the benefit of the doubt: a flag with several values, a member that keeps the value, a local lambda.
    pub fn may_vouch_for(self, truth: bool, is_value: &dyn Fn(Self) -> bool) -> bool {
        let involves = |input: Self| input.derives_from(is_value);
        match self.kind() {
            Kind::Local(_) if self.only_value().is_none() && (truth || self.ty().is_some_and(|ty| ty.is("bool"))) => {
                let own_guards = |store: Self| store.guards().filter(move |guard| guard.encloses(store));
                involves(self) || self.reassignments().flat_map(own_guards).any(|guard| involves(guard.condition))
            }
            Kind::Invoke => involves(self),
            _ if truth && self.identifier().is_some() => {
                let mut stores = self.own_member().into_iter().flat_map(|member| member.writers());
                is_value(self)
                    || self.receiver().is_some_and(involves)
                    || stores.any(|store| store.values().any(involves))
            }
            _ => false,
        }
    }

    /// For a comparison with a constant, `IsValid` or `ensure`: what is really tested, and whether the result is kept.
    fn simplified(self) -> Option<(Self, bool)> {
        match self.kind() {
            Kind::Unary(Operator::Not) => Some((self.child(0)?, false)),
            Kind::Binary(operator @ (Operator::Equal | Operator::NotEqual)) => {
                let (left, right) = self.operands()?;
                let (value, constant) = if left.is_literal() { (right, left) } else { (left, right) };
                let expected = match constant.kind() {
                    Kind::Null => false,
                    Kind::Bool(value) => *value,
                    _ => return None,
                };
                Some((value, expected == (*operator == Operator::Equal)))
            }
            Kind::Call(_) if self.is_named_any(engine::ENSURES) || self.is_named_any(&["LIKELY", "UNLIKELY"]) => {
                Some((self.child(0)?, true))
            }
            Kind::Call(_) | Kind::Method(_) if self.is_named_any(engine::VALIDITY_TESTS) => {
                Some((self.child(0)?, true))
            }
            _ => None,
        }
    }

    fn proof(self, truth: bool, evidence: Evidence<'_, 'p>, steps: u32) -> Proof {
        if let Some((inner, keeps)) = self.simplified() {
            return inner.proof(truth == keeps, evidence, steps);
        }
        if let (Kind::Binary(operator @ (Operator::And | Operator::Or)), Some((left, right))) =
            (self.kind(), self.operands())
        {
            let (left, right) = (left.proof(truth, evidence, steps), right.proof(truth, evidence, steps));
            let both_hold = (*operator == Operator::And) == truth;
            return if both_hold || (left == Proof::NullPointer && is_null_check_for(self)) {
                left.max(right)
            } else {
                left.min(right)
            };
        }
        if evidence(self, truth) {
            return Proof::Found;
        }
        let through = |inner: Option<Self>| {
            inner.filter(|_| steps > 0).map_or(Proof::None, |inner| inner.proof(truth, evidence, steps - 1))
        };
        let deeper = match self.kind() {
            Kind::Local(_) | Kind::Declare(_) => through(self.only_value()),
            Kind::Assign(Operator::Set) => through(self.child(0)).max(through(self.child(1))),
            Kind::Choice
                if truth
                    && self.child(2).is_some_and(|other| matches!(other.kind(), Kind::Null | Kind::Bool(false))) =>
            {
                through(self.child(0)).max(through(self.child(1)))
            }
            _ if self.unwrapped().is_some() => {
                through(self.unwrapped().filter(|_| truth || *self.kind() == Kind::List))
            }
            Kind::Call(_) | Kind::Method(_) if steps > 1 && self.predicate_proves(truth, evidence, steps - 2) => {
                Proof::Found
            }
            _ => Proof::None,
        };
        deeper.max(if truth { Proof::None } else { Proof::NullPointer })
    }

    /// What a predicate proves of a parameter, it proves of the argument.
    fn predicate_proves(self, truth: bool, evidence: Evidence<'_, 'p>, steps: u32) -> bool {
        let Some(predicate) = self.predicate() else { return false };
        let with_arguments = |atom: Self, truth: bool| {
            let argument =
                atom.parameter_index().filter(|_| atom.function == predicate).and_then(|index| self.argument(index));
            evidence(atom, truth)
                || argument.is_some_and(|argument| argument.proof(truth, evidence, steps) == Proof::Found)
        };
        predicate.result_proves(truth, &with_arguments, steps)
    }

    /// The project function that it calls, if that is a short test or getter.
    fn predicate(self) -> Option<Func<'p>> {
        self.callee().filter(|callee| callee.size() < if callee.signature().returns.is("bool") { 1200 } else { 300 })
    }
}

/// Whether the right side of `A && B` goes through the pointer that the left side tests.
fn is_null_check_for(logic: Expr<'_>) -> bool {
    let Some((left, right)) = logic.operands() else { return false };
    right
        .descendants()
        .filter(|part| part.dereference().is_some())
        .any(|pointer| left.descendants().any(|tested| tested.is_same_as(pointer)))
}

impl<'p> Func<'p> {
    /// Whether every way of returning `truth` holds the evidence.
    fn result_proves(self, truth: bool, evidence: Evidence<'_, 'p>, steps: u32) -> bool {
        let is_opposite =
            |value: &Expr<'_>| *value.kind() == Kind::Bool(!truth) || (truth && *value.kind() == Kind::Null);
        let mut values = self.returns().filter_map(|exit| exit.child(0)).filter(|value| !is_opposite(value)).peekable();
        let is_guarded = |value: Expr<'p>| {
            value.guards().any(|guard| guard.condition.proof(guard.truth, evidence, steps) == Proof::Found)
        };
        values.peek().is_some()
            && values.all(|value| value.proof(truth, evidence, steps) == Proof::Found || is_guarded(value))
    }

    /// Whether it asserts the evidence on every way through.
    pub(super) fn asserts(self, evidence: Evidence<'_, 'p>) -> bool {
        let root = self.root();
        root.guards_from(root.body.final_scope)
            .any(|guard| guard.is_assert && !guard.condition.is_conditional() && guard.proves(evidence))
    }
}

impl<'p> Guard<'p> {
    /// What is known where `condition` is true.
    pub fn assuming(condition: Expr<'p>) -> Self {
        Self { condition, truth: true, is_assert: false }
    }

    pub fn proves(self, evidence: Evidence<'_, 'p>) -> bool {
        self.condition.proof(self.truth, evidence, MAX_STEPS) == Proof::Found
    }

    /// Every condition that is known through this one, with its result: the parts of `A && B`, and what locals and
    /// predicates stand for.
    pub fn known_parts(self) -> Vec<(Expr<'p>, bool)> {
        let met = std::cell::RefCell::new(Vec::new());
        self.proves(&|atom, truth| {
            met.borrow_mut().push((atom, truth));
            false
        });
        met.into_inner().into_iter().filter(|&part| self.proves(&|atom, truth| (atom, truth) == part)).collect()
    }

    /// The ways in which it can have its result: the sides of a true `A || B`, or of a false `A && B`.
    pub fn alternatives(self) -> Vec<Self> {
        let either = Kind::Binary(if self.truth { Operator::Or } else { Operator::And });
        match *self.condition.kind() == either {
            true => self.condition.children().flat_map(|condition| Self { condition, ..self }.alternatives()).collect(),
            false => vec![self],
        }
    }

    /// Whether `node` lies in its own statement, and not after an early exit.
    pub fn encloses(self, node: Expr<'p>) -> bool {
        self.condition.parent().is_some_and(|branch| branch.contains(node))
    }

    pub fn is_loop_condition(self) -> bool {
        self.condition.parent().is_some_and(|parent| *parent.kind() == Kind::Loop)
    }
}
