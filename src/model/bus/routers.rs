//! Recognises a bus's implementation by its shape: a table of callbacks by tag.

use crate::config::{Bus, BusMethod};
use crate::engine;
use crate::facts::Marker;
use crate::model::{Class, Expr, File, Member, Method, Project};
use crate::syntax::declarations::{Access, Parameter};

impl<'p> Class<'p> {
    /// If it implements a bus, the member that holds its listeners.
    pub fn listener_table(self) -> Option<Member<'p>> {
        let is_table = |member: &Member<'_>| {
            member.field.ty.is_map()
                && member.field.ty.mentions(engine::TAG)
                && self.file.owns_callable(&member.field.ty)
        };
        let is_configured = || self.file.project.config().buses().any(|bus| bus.class == self.name());
        (self.declaration.may_be_router() || is_configured()).then(|| self.own_members().find(is_table)).flatten()
    }
}

impl<'p> Method<'p> {
    fn tag_position(self) -> Option<usize> {
        self.signature.parameters.iter().position(|parameter| parameter.ty.is(engine::TAG))
    }

    /// On a router: it takes a tag and something to call, or hands a handle back.
    pub fn registers(self) -> bool {
        let is_callable = |parameter: &Parameter| {
            parameter.ty.as_str().contains("::*") || self.class.file.holds_callable(&parameter.ty)
        };
        self.tag_position().is_some()
            && (self.signature.returns.head().ends_with("Handle") || self.signature.parameters.iter().any(is_callable))
    }

    fn payload_position(self) -> Option<usize> {
        let is_payload = |parameter: &Parameter| {
            let is_generic = self.signature.is_template && parameter.ty.is_reference() && !parameter.ty.is(engine::TAG);
            is_generic || engine::PAYLOAD_VIEWS.contains(&parameter.ty.head()) || parameter.ty.as_str() == "void*"
        };
        self.signature.parameters.iter().position(is_payload)
    }
}

impl<'p> Expr<'p> {
    /// The router method that it calls to register a listener, public or not.
    pub fn router_registration(self) -> Option<Method<'p>> {
        self.declared().filter(|method| self.is_call() && method.registers() && method.class.listener_table().is_some())
    }
}

/// The routers in the project that no definition names yet.
pub(in crate::model) fn recognise_routers<'p>(project: &'p Project<'p>) -> Vec<Bus> {
    let is_new =
        |class: &Class<'_>| !project.config().buses().any(|bus| bus.class_names().any(|name| name == class.name()));
    let classes = project.files_marked(Marker::RouterCandidate).flat_map(File::classes);
    classes.filter(|class| is_new(class) && class.listener_table().is_some()).filter_map(describe).collect()
}

fn describe(router: Class<'_>) -> Option<Bus> {
    let mut bus = Bus { class: router.name().to_owned(), ..Bus::default() };
    let public = || router.own_methods().filter(|method| method.signature.access == Access::Public);
    for (method, channel_arg) in public().filter_map(|method| Some((method, method.tag_position()?))) {
        let entry = BusMethod { name: method.signature.name.clone(), channel_arg, ..BusMethod::default() };
        if method.registers() {
            bus.listen.push(entry);
        } else if let Some(payload) = method.payload_position() {
            bus.broadcast.push(BusMethod { payload_arg: Some(payload), ..entry });
        }
    }
    let handle = public()
        .find(|method| method.registers())
        .and_then(|method| router.file.project.class_near(method.signature.returns.head(), router.file));
    if let Some(handle) = handle {
        let takes_handle = |method: &Method<'_>| {
            !method.signature.is_const
                && method.signature.parameters.first().is_some_and(|first| first.ty.is(handle.name()))
        };
        bus.unlisten = public().filter(takes_handle).map(|method| method.signature.name.clone()).collect();
        let unlistens = |method: &Method<'_>| {
            handle
                .function(&method.signature.name)
                .is_some_and(|body| bus.unlisten.iter().any(|name| body.mentions(name)) && body.accessor_free())
        };
        let own = handle
            .own_methods()
            .filter(|method| method.signature.parameters.is_empty() && method.signature.access == Access::Public)
            .find(unlistens);
        bus.handle_unlisten = own.map(|method| method.signature.name.clone()).filter(|name| !name.starts_with('~'));
    }
    (!bus.listen.is_empty() && !bus.broadcast.is_empty()).then_some(bus)
}

impl crate::model::Func<'_> {
    /// It reaches its bus through a stored pointer, not through a static look-up.
    fn accessor_free(self) -> bool {
        self.calls().all(|call| call.qualifier().is_empty())
    }
}
