//! How a bound function or a lambda comes to run later.

use super::Expr;
use crate::engine;
use crate::survey::Role;
use crate::syntax::body::Kind;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Deferral<'p> {
    /// With the call that arms it.
    Timer(Expr<'p>),
    Input,
    /// With the call that listens.
    Listener(Expr<'p>),
    /// With the delegate that it is bound to.
    Delegate(Expr<'p>),
    Other,
}

impl<'p> Expr<'p> {
    /// Why it does not run with the code around it; `None` if it does, or if its lambda is run at once.
    pub fn deferral(self) -> Option<Deferral<'p>> {
        self.ancestors().filter(|node| matches!(node.kind(), Kind::Lambda(_))).find_map(Expr::binding)
    }

    /// For a call that arms a timer.
    pub fn is_looping_timer(self) -> bool {
        self.arguments().any(|argument| *argument.kind() == Kind::Bool(true))
    }

    /// What a lambda or a function pointer is handed to; `None` if that may call it at once.
    pub fn binding(self) -> Option<Deferral<'p>> {
        self.binding_within(2)
    }

    fn binding_within(self, hops: u32) -> Option<Deferral<'p>> {
        let mut found = None;
        for holder in
            self.ancestors().take_while(|node| !matches!(node.kind(), Kind::Statement | Kind::Block | Kind::Invoke))
        {
            let through_local = |local: Expr<'p>| {
                local.mentions_of_local().filter(|_| hops > 0).find_map(|mention| mention.binding_within(hops - 1))
            };
            let receiver = holder.receiver().filter(|receiver| !receiver.contains(self));
            match holder.kind() {
                _ if holder.is_call_to(engine::TIMER_CALLS) => return Some(Deferral::Timer(holder)),
                _ if holder.is_call_to(engine::INPUT_BINDERS) => return Some(Deferral::Input),
                _ if holder.is_call() && holder.bus_call().is_some_and(|call| call.role == Role::Listen) => {
                    return Some(Deferral::Listener(holder));
                }
                Kind::Method(_)
                    if let Some(delegate) =
                        receiver.filter(|_| engine::is_delegate_binder(holder.name()) || found.is_some()) =>
                {
                    return Some(through_local(delegate).unwrap_or(Deferral::Delegate(delegate)));
                }
                Kind::Call(_)
                    if engine::is_delegate_binder(holder.name()) || holder.is_named_any(engine::ASYNC_CALLS) =>
                {
                    found = Some(Deferral::Other)
                }
                Kind::Method(_)
                    if receiver.is_some_and(|receiver| {
                        holder.is_named_any(engine::ASYNC_CALLS)
                            || (holder.is_named_any(engine::ADDERS) && receiver.member().is_some())
                    }) =>
                {
                    return Some(Deferral::Other);
                }
                Kind::Declare(_) => return through_local(holder).or(found),
                Kind::Assign(_) if let Some(target) = holder.child(0).filter(|target| !target.contains(self)) => {
                    return if target.local().is_some() {
                        through_local(target).or(found)
                    } else {
                        Some(Deferral::Other)
                    };
                }
                _ if holder.is_call()
                    && found.is_none()
                    && !holder.is_named_any(engine::PASS_THROUGH)
                    && holder.name() != engine::TIMER_DELEGATE =>
                {
                    return None;
                }
                _ => {}
            }
        }
        found
    }
}
