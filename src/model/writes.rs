//! Which data members a function changes: by assignment, through containers, references and a struct's own methods.

use super::{Class, Expr, FileId, Func, Member};
use crate::engine;
use crate::facts::Key;
use crate::syntax::body::{Kind, NodeId, Operator};

const MAX_STRUCT_DEPTH: u32 = 3;

pub(super) struct StoredWrite {
    node: NodeId,
    class: (FileId, u32),
    field: usize,
    is_own: bool,
    is_sent: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Write<'p> {
    /// The assignment or the call.
    pub site: Expr<'p>,
    /// The outermost member that changes: `Stats` for `Stats.Items[0].Count = 1`.
    pub member: Member<'p>,
    /// On `this`, not on another object.
    pub is_own: bool,
    /// False where only a part that stays on this machine changes, or where the struct's method guards itself.
    is_sent: bool,
}

impl<'p> Write<'p> {
    pub fn is_replicated(self) -> bool {
        self.is_sent && self.member.field.is_replicated() && !self.member.class.is_any(engine::NEVER_REPLICATED)
    }

    /// The values that go into it.
    pub fn values(self) -> impl Iterator<Item = Expr<'p>> {
        self.site.children().skip(if matches!(self.site.kind(), Kind::Call(_)) { 2 } else { 1 })
    }

    /// A plain `=`, which forgets what was there.
    pub fn replaces(self) -> bool {
        self.site.assignment().is_some()
    }
}

impl<'p> Func<'p> {
    pub fn writes(self) -> impl Iterator<Item = Write<'p>> {
        let project = self.project();
        let stored = project.remember(&self.memo().writes, ("writes", self.id()), || {
            self.find_writes(MAX_STRUCT_DEPTH).map(Write::stored).collect()
        });
        stored.iter().map(move |write| {
            let class = Class::from_id(project, write.class);
            let member = Member { class, field: &class.declaration.fields[write.field] };
            Write { site: self.root().at(write.node), member, is_own: write.is_own, is_sent: write.is_sent }
        })
    }

    /// Parses the body only if it names a replicated property.
    pub fn replicated_writes(self) -> Vec<Write<'p>> {
        let names_own = || {
            self.class().is_some_and(|class| {
                class.members().any(|member| member.field.is_replicated() && self.mentions(member.name()))
            })
        };
        if names_own()
            || self.networked_classes_reached().any(|(class, name)| {
                class.own_members().any(|it| it.field.is_replicated() && crate::source::name_hash(it.name()) == name)
            })
        {
            self.writes().filter(|write| write.is_replicated()).collect()
        } else {
            Vec::new()
        }
    }

    /// For each name after a `->` that some class replicates or sends: that class, and the name's hash.
    pub(super) fn networked_classes_reached(self) -> impl Iterator<Item = (Class<'p>, u32)> {
        self.definition.reached.hashes().iter().flat_map(move |&name| {
            let files = self.project().files_near(Key::Networked(name), self.file.id).into_iter().take(4);
            files.flat_map(super::File::classes).map(move |class| (class, name))
        })
    }

    fn find_writes(self, depth: u32) -> impl Iterator<Item = Write<'p>> {
        self.nodes().filter_map(move |site| {
            let (target, is_sent) = match site.kind() {
                Kind::Assign(_) => {
                    (site.child(0).filter(|target| target.local().is_none_or(|local| local.ty.is_reference()))?, true)
                }
                Kind::Call(_) if site.is_named_any(&[engine::PUSH_MODEL_ASSIGNMENT]) => (site.argument(1)?, true),
                Kind::Method(name) if !name.is_through_pointer => (
                    site.receiver()?,
                    site.receiver()
                        .filter(|it| storage_of(*it, 4).is_some())
                        .and_then(|_| site.struct_change(depth))?,
                ),
                _ => return None,
            };
            let (member, is_own, is_part_sent) = storage_of(target, 4)?;
            Some(Write { site, member, is_own, is_sent: is_sent && is_part_sent })
        })
    }
}

impl Write<'_> {
    fn stored(self) -> StoredWrite {
        let class = self.member.class;
        let field =
            class.declaration.fields.iter().position(|field| std::ptr::eq(field, self.member.field)).unwrap_or(0);
        StoredWrite {
            node: self.site.id,
            class: (class.file.id, class.index),
            field,
            is_own: self.is_own,
            is_sent: self.is_sent,
        }
    }
}

impl Expr<'_> {
    /// For a method called on a value: `None` if it changes nothing, else whether the change is sent and unguarded.
    fn struct_change(self, depth: u32) -> Option<bool> {
        let Some(method) = self.declared() else {
            return (engine::is_mutator(self.name()) || self.is_named_any(engine::FAST_ARRAY_MARKS)).then_some(true);
        };
        self.callee().filter(|_| !method.signature.is_const)?.own_change(depth.checked_sub(1)?)
    }
}

impl Func<'_> {
    fn own_change(self, depth: u32) -> Option<bool> {
        let writes = self
            .find_writes(depth)
            .filter(|write| write.is_own)
            .map(|write| (write.site, write.is_sent && is_sent_in_struct(write.member)));
        let marks = self.calls_named(engine::FAST_ARRAY_MARKS).into_iter().map(|mark| (mark, true));
        let helpers = self.calls().filter_map(|call| {
            Some((
                call,
                call.helper().filter(|helper| helper.owner() == self.owner())?.own_change(depth.checked_sub(1)?)?,
            ))
        });
        writes.chain(marks).chain(helpers).map(|(site, is_sent)| is_sent && !site.is_server_guarded()).max()
    }
}

fn is_sent_in_struct(member: Member<'_>) -> bool {
    // A fast array sends its items, and nothing beside them.
    let is_beside_items = member.class.is_a(engine::FAST_ARRAY) && !member.field.ty.is_container();
    !is_beside_items && member.field.property.as_ref().is_some_and(|property| !property.has("NotReplicated"))
}

/// The member that holds `target` by value, whether it is on `this`, and whether that part of it replicates.
fn storage_of(target: Expr<'_>, aliases: u32) -> Option<(Member<'_>, bool, bool)> {
    let within = |holder: Expr<'_>| holder.ty().is_none_or(|ty| !ty.is_raw_pointer());
    match target.kind() {
        Kind::Name(_) => Some((target.member()?, true, true)),
        Kind::Member(name) => {
            let holder = target.receiver()?;
            let is_element_pointer = || {
                holder.source().is_call_to(engine::ELEMENT_GETTERS)
                    && holder.class().is_some_and(|class| class.declaration.is_struct)
            };
            let outer =
                (!name.is_through_pointer || is_element_pointer()).then(|| storage_of(holder, aliases)).flatten();
            match outer {
                Some((member, is_own, is_sent)) => {
                    Some((member, is_own, is_sent && target.member().is_none_or(is_sent_in_struct)))
                }
                None => Some((target.member().filter(|member| !member.class.declaration.is_struct)?, false, true)),
            }
        }
        Kind::Index | Kind::Unary(Operator::Dereference) => {
            storage_of(target.child(0).filter(|holder| within(*holder) || holder.local().is_some())?, aliases)
        }
        Kind::Method(name) if !name.is_through_pointer && target.is_named_any(engine::ELEMENT_GETTERS) => {
            storage_of(target.receiver()?, aliases)
        }
        Kind::Local(_) => {
            let value = target.declaration()?.child(0)?;
            let is_alias = target.local()?.ty.is_reference()
                || value.is_call_to(&["CreateIterator"])
                || (target.local()?.ty.is_raw_pointer() && value.is_call_to(engine::ELEMENT_GETTERS));
            is_alias.then(|| storage_of(value, aliases.checked_sub(1)?)).flatten()
        }
        _ => None,
    }
}

impl<'p> Member<'p> {
    /// The functions of its class and subclasses that name it, and those that name it after a `->`, in path order.
    /// They are not looked up by the bare word, since a name like `Handle` is in half the project.
    pub fn possible_users(self) -> Vec<Func<'p>> {
        let heirs = self.class.descendants().into_iter().chain([self.class]).flat_map(Class::functions);
        let files = self.class.file.project.files_with(Key::Reached(crate::source::name_hash(self.name())));
        let others = files.flat_map(super::File::functions).filter(|function| function.reaches(self.name()));
        let mut users: Vec<_> = heirs.filter(|function| function.mentions(self.name())).chain(others).collect();
        users.sort_by_key(|function| function.id());
        users.dedup();
        users
    }

    /// Every write to it in the project, constructors aside.
    pub fn writers(self) -> Vec<Write<'p>> {
        self.possible_users()
            .into_iter()
            .filter(|function| !function.is_constructor())
            .flat_map(Func::writes)
            .filter(|write| write.member == self)
            .collect()
    }
}
