//! How classes, properties and RPCs are wired for the network.

use super::{CallPath, Class, Expr, Func, Member, Method, Write};
use crate::engine;
use crate::source::name_hash;
use crate::survey::{RpcKind, Validator};
use crate::syntax::body::Kind;

impl<'p> Class<'p> {
    /// Whether its objects replicate as the class makes them; `None` where a base that we cannot see decides.
    pub fn replicates(self) -> Option<bool> {
        *self.file.project.remember(&self.memo().replicates, ("replicates", self.file.id, self.index), || {
            if self.is_any(engine::REPLICATED_BY_DEFAULT) || self.with_ancestors().any(Class::turns_replication_on) {
                Some(true)
            } else {
                (!self.has_unseen_base()).then_some(false)
            }
        })
    }

    pub fn turns_replication_on(self) -> bool {
        let switches = self.functions().into_iter().flat_map(Func::replication_switches);
        switches.into_iter().any(|switch| switch.receiver().is_none())
    }

    pub fn replicated_members(self) -> impl Iterator<Item = Member<'p>> {
        self.own_members().filter(|member| member.field.is_replicated())
    }

    pub fn rpcs(self) -> impl Iterator<Item = Method<'p>> {
        self.own_methods().filter(|method| method.signature.is_rpc())
    }
}

impl<'p> Func<'p> {
    /// The calls and assignments that may turn replication on, for this object or another.
    pub fn replication_switches(self) -> Vec<Expr<'p>> {
        let nodes = self.mentions_any(engine::REPLICATION_SWITCHES).then(|| self.nodes()).into_iter().flatten();
        let value = |switch: Expr<'p>| {
            if switch.is_call() { switch.argument(0) } else { switch.parent()?.assignment().map(|(_, value)| value) }
        };
        let turns_on =
            |switch: &Expr<'p>| value(*switch).is_some_and(|value| *value.peeled().kind() != Kind::Bool(false));
        nodes.filter(|node| node.is_named_any(engine::REPLICATION_SWITCHES)).filter(turns_on).collect()
    }

    /// Its calls that send an RPC. Parses the body only if it names one.
    pub fn sent_rpcs(self) -> Vec<(Expr<'p>, Method<'p>)> {
        let names_own = || {
            self.class().is_some_and(|class| {
                class.with_ancestors().flat_map(Class::rpcs).any(|rpc| self.mentions(&rpc.signature.name))
            })
        };
        let names_other = || {
            self.networked_classes_reached()
                .any(|(class, name)| class.rpcs().any(|rpc| name_hash(&rpc.signature.name) == name))
        };
        let calls = (names_own() || names_other()).then(|| self.calls()).into_iter().flatten();
        calls.filter_map(|call| Some((call, call.declared().filter(|method| method.signature.is_rpc())?))).collect()
    }

    /// Whether it, or a helper of its own, asks the server to act.
    pub fn sends_to_server(self) -> bool {
        self.with_helpers().take(12).flat_map(Func::sent_rpcs).any(|(_, rpc)| rpc.rpc_kind() == Some(RpcKind::Server))
    }

    /// For a server RPC, its `_Validate`.
    pub fn validator(self) -> Option<Func<'p>> {
        self.class()?.function(&[self.name(), engine::VALIDATE_SUFFIX].concat())
    }

    /// For a `_Validate`: whether it can only accept.
    pub fn always_accepts(self) -> bool {
        let mut results = self.returns().peekable();
        let rejects_by_macro = self.mentions("RPC_VALIDATE");
        self.unread().is_none()
            && !rejects_by_macro
            && results.peek().is_some()
            && results.all(|exit| exit.child(0).is_some_and(|value| *value.source().kind() == Kind::Bool(true)))
    }

    pub fn validation(self) -> Validator {
        self.validator().map_or(Validator::Absent, |validator| {
            if validator.always_accepts() { Validator::AlwaysTrue } else { Validator::Real }
        })
    }

    /// The first replicated write that it reaches, in itself or a callee, with no authority test on the way.
    pub fn unguarded_write(self, follow: impl Fn(Func<'p>) -> bool) -> Option<(Write<'p>, CallPath<'p>)> {
        let step = |call: Expr<'p>| {
            call.local_callee()
                .filter(|callee| follow(*callee) && call.deferral().is_none() && call.guarded_side().is_none())
        };
        self.callees_through(step).take_while(|(_, path)| path.steps.len() <= 3).find_map(|(function, path)| {
            Some((function.replicated_writes().into_iter().find(|write| write.site.guarded_side().is_none())?, path))
        })
    }
}

impl<'p> Member<'p> {
    /// The code that registers its class's properties.
    pub fn registrars(self) -> Vec<Func<'p>> {
        let own = self.class.function(engine::LIFETIME_PROPS);
        own.into_iter()
            .flat_map(|function| {
                function.callees_through(|call| call.local_callee().filter(|_| call.qualifier() != "Super"))
            })
            .map(|(function, _)| function)
            .collect()
    }

    /// Any mention counts, since projects wrap the engine's macros in their own.
    pub fn is_registered(self) -> bool {
        self.registrars().iter().any(|function| {
            function.mentions(self.name())
                || function.definition.words.has(crate::syntax::declarations::Words::literal(self.name().as_bytes()))
        })
    }

    /// Whether clients are meant to change it ahead of the server: its replication is paused at times, or some function
    /// writes it beside a server RPC.
    pub fn is_predicted(self) -> bool {
        let pauses_it = |function: Func<'_>| {
            function.calls().any(|call| {
                call.name().contains("ACTIVE_OVERRIDE") && call.arguments().any(|it| it.name() == self.name())
            })
        };
        self.class.function(engine::PRE_REPLICATION).is_some_and(pauses_it)
            || self.writers().iter().any(|write| {
                write.site.function.sent_rpcs().iter().any(|(_, rpc)| rpc.rpc_kind() == Some(RpcKind::Server))
            })
    }

    /// Such as `COND_OwnerOnly`.
    pub fn condition(self) -> Option<&'p str> {
        let mut calls = self.registrars().into_iter().flat_map(Func::calls);
        let call = calls.find(|call| call.argument(1).is_some_and(|property| property.name() == self.name()))?;
        let last = call
            .arguments()
            .skip(2)
            .find(|argument| argument.name().starts_with("COND_") || argument.local().is_some())?;
        if last.local().is_none() {
            return Some(last.name());
        }
        // With a parameter struct, the condition is the last one stored in it before the call.
        let settings = last
            .mentions_of_local()
            .chain(last.declaration())
            .map(Expr::statement)
            .filter(|statement| statement.is_before(call));
        settings
            .flat_map(Expr::descendants)
            .filter(|node| node.name().starts_with("COND_"))
            .max_by_key(|node| node.id)
            .map(Expr::name)
    }
}
