//! The call graph: what a call reaches, and who uses a function.

use std::collections::VecDeque;
use std::sync::{Arc, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::expr::ExprId;
use super::{Deferral, Expr, Func, Method, Project};
use crate::engine;
use crate::survey::RpcKind;
use crate::syntax::body::{Kind, Operator};

/// A search gives up after this many functions, so that a hub cannot make it slow.
const MAX_VISITED: usize = 160;

pub(super) type StoredUse = ExprId;

/// Every use of one name, by the class that the use resolves to.
pub(super) type UsesByOwner = FxHashMap<String, Vec<(ExprId, String)>>;

/// A call of a function, or the `&Class::Function` that binds it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Use<'p> {
    pub site: Expr<'p>,
}

impl<'p> Use<'p> {
    pub fn caller(self) -> Func<'p> {
        self.site.function
    }

    /// How the function comes to run later; `None` for a plain call.
    pub fn deferral(self) -> Option<Deferral<'p>> {
        if self.site.is_call() { self.site.deferral() } else { Some(self.site.binding().unwrap_or(Deferral::Other)) }
    }

    pub fn is_immediate(self) -> bool {
        self.deferral().is_none()
    }
}

/// The calls that lead from `start` to some code, outermost first.
#[derive(Clone)]
pub(crate) struct CallPath<'p> {
    pub start: Func<'p>,
    pub steps: Vec<Expr<'p>>,
}

impl<'p> CallPath<'p> {
    /// The steps and then `last`.
    pub fn ending_in(&self, last: Expr<'p>) -> impl Iterator<Item = Expr<'p>> {
        self.steps.iter().copied().chain([last])
    }
}

/// Whether each of these calls, outermost first, can lead to the next.
pub(crate) fn can_happen(calls: &[Expr<'_>]) -> bool {
    calls.windows(2).all(|pair| !pair[0].rules_out(pair[1]))
}

impl<'p> Expr<'p> {
    /// The class in which its name is looked up; empty for a free function.
    pub fn target_class(self) -> Option<String> {
        match (self.receiver(), self.qualifying_class()) {
            (Some(receiver), _) => {
                // `Weak.Get()` is a method of the smart pointer, not of what it points at.
                let is_dotted = self.identifier().is_some_and(|name| !name.is_through_pointer)
                    && !matches!(receiver.kind(), Kind::Unary(_));
                receiver.ty().map(|ty| if is_dotted { ty.head() } else { ty.class() }.to_owned())
            }
            (None, "" | "ThisClass") => Some(self.function.owner().to_owned()),
            (None, "Super") => self.function.class()?.declaration.bases.first().cloned(),
            (None, class) => Some(class.to_owned()),
        }
    }

    pub(super) fn declared_in(self, owner: &str) -> Option<Method<'p>> {
        let class = if owner == self.function.owner() {
            self.function.class()
        } else {
            self.project().class_near(owner, self.function.file)
        }?;
        let count = self.arguments().count();
        class
            .methods_named(self.name())
            .find(|method| method.signature.accepts(count))
            .or_else(|| class.methods_named(self.name()).next())
    }

    /// The declaration of the method that it calls or names.
    pub fn declared(self) -> Option<Method<'p>> {
        self.declared_in(&self.target_class()?)
    }

    /// The kind of RPC that it sends. Calling an `_Implementation` by hand sends none.
    pub fn sent_rpc(self) -> Option<RpcKind> {
        self.is_call().then(|| self.declared()?.rpc_kind()).flatten()
    }

    /// The body that it calls or names, without regard to overrides.
    pub fn callee(self) -> Option<Func<'p>> {
        self.identifier()?;
        let (project, file, owner) = (self.project(), self.function.file, self.target_class()?);
        let count = self.arguments().count();
        let pick = |found: Vec<Func<'p>>| {
            let found = found.into_iter().filter(|function| !function.is_initialiser());
            found.min_by_key(|function| (function.parameters().len() < count, function.parameters().len()))
        };
        if let Some(method) = self.declared_in(&owner) {
            let declared = method.signature.parameters.len();
            let found = project.definitions(method.class.name(), self.name(), method.class.file);
            return found
                .iter()
                .copied()
                .find(|function| function.parameters().len() == declared)
                .or_else(|| pick(found));
        }
        let is_free = self.receiver().is_none() && self.qualifier() != "Super";
        let fits = |function: &Func<'_>| {
            let is_reachable = function.file == file || !function.signature().is_static || function.file.is_header();
            is_reachable && function.definition.namespace.ends_with(self.qualifier())
        };
        pick(project.definitions(&owner, self.name(), file))
            .filter(|function| !owner.is_empty() || fits(function))
            .or_else(|| is_free.then(|| pick(project.definitions("", self.name(), file)).filter(fits)).flatten())
    }

    /// The body that runs now, on this machine, when it is called.
    pub fn local_callee(self) -> Option<Func<'p>> {
        self.is_call()
            .then(|| self.callee())
            .flatten()
            .filter(|callee| callee.rpc_kind().is_none() || self.name().ends_with(engine::IMPLEMENTATION_SUFFIX))
    }

    /// [`Self::local_callee`], for a call on `this` or of a free function.
    pub fn helper(self) -> Option<Func<'p>> {
        matches!(self.kind(), Kind::Call(_)).then(|| self.local_callee()).flatten()
    }

    /// Whether it passes a literal flag with which its callee never gets to `site`.
    pub fn rules_out(self, site: Self) -> bool {
        let passed = |index: usize| match self.argument(index) {
            Some(value) => {
                if let Kind::Bool(flag) = value.source().kind() {
                    Some(*flag)
                } else {
                    None
                }
            }
            None => {
                self.declared()
                    .map_or(site.function.signature(), |method| method.signature)
                    .parameters
                    .get(index)?
                    .default_flag
            }
        };
        self.is_call()
            && site.knows(&|atom, truth| {
                atom.function == site.function
                    && atom.parameter_index().and_then(passed) == Some(!truth)
                    && atom.reassignments().next().is_none()
            })
    }

    /// Whether it is the name in `&Class::Function`.
    pub fn is_function_pointer(self) -> bool {
        !self.qualifier().is_empty()
            && !self.is_call()
            && self.parent().is_some_and(|parent| *parent.kind() == Kind::Unary(Operator::AddressOf))
    }

    /// Matches the `Name` or `Class::Name` of a config entry.
    pub fn calls(self, pattern: &str) -> bool {
        let (owner, name) = pattern.rsplit_once("::").unwrap_or(("", pattern));
        let is_of = |class: String| {
            self.project().is_kind_of(&class, owner.rsplit("::").next().unwrap_or(owner), self.function.file)
        };
        self.is_call() && self.name() == name && (owner.is_empty() || self.target_class().is_some_and(is_of))
    }
}

impl<'p> Project<'p> {
    fn uses_named(&'p self, name: &str) -> UsesByOwner {
        let mut uses = UsesByOwner::default();
        for function in self.functions_mentioning(name).filter(|function| !function.chains_to(name)) {
            for site in function.references_to(name) {
                let is_removal = || {
                    site.ancestors()
                        .nth(1)
                        .is_some_and(|call| call.name().starts_with("Remove") || call.name() == "IsAlreadyBound")
                };
                let Some(class) = site.target_class().filter(|_| site.is_call() || !is_removal()) else { continue };
                let declared = site.declared_in(&class).map(|method| method.class.name());
                let owner = declared.or_else(|| site.callee().map(Func::owner)).unwrap_or(&class).to_owned();
                uses.entry(owner).or_default().push((site.stored(), class));
            }
        }
        uses
    }
}

impl<'p> Func<'p> {
    /// Its calls and bindings, those through a base class included.
    pub fn uses(self) -> impl Iterator<Item = Use<'p>> {
        let stored = self.project().remember(&self.memo().uses, ("uses", self.id()), || {
            let names = [self.name(), &self.signature().name];
            names[..1 + usize::from(names[0] != names[1])].iter().flat_map(|name| self.uses_as(name)).collect()
        });
        stored.iter().map(move |&id| Use { site: Expr::from_id(self.project(), id) })
    }

    /// The calls that arm a timer to run it.
    pub fn timers(self) -> impl Iterator<Item = Expr<'p>> {
        self.uses().filter_map(|used| if let Deferral::Timer(timer) = used.deferral()? { Some(timer) } else { None })
    }

    fn uses_as(self, name: &str) -> Vec<StoredUse> {
        let project = self.project();
        let cell =
            Arc::clone(project.uses.lock().unwrap_or_else(PoisonError::into_inner).entry(name.to_owned()).or_default());
        let by_owner = project.remember(&cell, ("uses named", name), || project.uses_named(name));
        let sites = |owner: &str| by_owner.get(owner).into_iter().flatten();
        let direct = sites(self.owner()).filter(|(id, _)| Expr::from_id(project, *id).callee() == Some(self));
        let bases =
            self.class().filter(|_| self.is_virtual()).into_iter().flat_map(|class| class.ancestor_names().skip(1));
        let dispatched = bases.flat_map(sites).filter(|(id, class)| {
            let site = Expr::from_id(project, *id);
            (!site.is_call() || site.qualifier().is_empty()) && self.is_in(class)
        });
        let heirs = self
            .class()
            .filter(|_| self.is_virtual())
            .into_iter()
            .flat_map(|class| class.descendants().into_iter().chain([class]));
        let overrides = heirs.filter_map(|heir| heir.function(self.name())).filter(|heir| heir.chains_to(name));
        let chained = overrides.flat_map(|heir| heir.references_to(name)).filter(|site| site.callee() == Some(self));
        direct.chain(dispatched).map(|(id, _)| *id).chain(chained.map(Expr::stored)).collect()
    }

    /// Whether it is an override that mentions `name` to call its parent. Every `BeginPlay` is one, so these are found
    /// through the class tree, not parsed for every function of that name.
    fn chains_to(self, name: &str) -> bool {
        self.signature().name == name && self.mentions("Super")
    }

    fn references_to(self, name: &str) -> impl Iterator<Item = Expr<'p>> {
        self.nodes().filter(move |node| node.name() == name && (node.is_call() || node.is_function_pointer()))
    }

    /// Walks up through the uses that `follow` accepts, and gives the shortest path from each function met, itself first.
    pub fn callers_through(self, follow: impl Fn(Use<'p>) -> bool) -> impl Iterator<Item = CallPath<'p>> {
        search(self, move |path| {
            let uses = path.start.uses().filter(|&used| follow(used));
            uses.map(|used| {
                (used.caller(), CallPath { start: used.caller(), steps: [&[used.site], &path.steps[..]].concat() })
            })
            .collect()
        })
        .map(|(_, path)| path)
    }

    /// Walks down through the calls that `follow` resolves, and gives each function met with the path to it, itself first.
    pub fn callees_through(
        self,
        follow: impl Fn(Expr<'p>) -> Option<Func<'p>>,
    ) -> impl Iterator<Item = (Func<'p>, CallPath<'p>)> {
        search(self, move |path| {
            let function = path.steps.last().and_then(|&call| follow(call)).unwrap_or(self);
            let extended = |call: Expr<'p>| CallPath { start: self, steps: path.ending_in(call).collect() };
            function.calls().filter_map(|call| Some((follow(call)?, extended(call)))).collect()
        })
    }

    /// Itself and the helpers that it runs on the same object, however indirectly.
    pub fn with_helpers(self) -> impl Iterator<Item = Func<'p>> {
        self.callees_through(|call| call.helper().filter(|_| call.deferral().is_none())).map(|(function, _)| function)
    }
}

/// Breadth first and lazy: a function's neighbours are only looked up once the next result is wanted.
fn search<'p>(
    start: Func<'p>,
    neighbours: impl Fn(&CallPath<'p>) -> Vec<(Func<'p>, CallPath<'p>)>,
) -> impl Iterator<Item = (Func<'p>, CallPath<'p>)> {
    let mut found = VecDeque::from([(start, CallPath { start, steps: Vec::new() })]);
    let mut unexpanded: VecDeque<CallPath<'p>> = VecDeque::new();
    let mut seen = FxHashSet::from_iter([start.id()]);
    let next = move || {
        while found.is_empty() {
            found.extend(
                neighbours(&unexpanded.pop_front()?).into_iter().filter(|(function, _)| seen.insert(function.id())),
            );
        }
        found.pop_front().inspect(|(_, path)| unexpanded.push_back(path.clone()))
    };
    std::iter::from_fn(next).take(MAX_VISITED)
}
