//! The few project-wide facts that nearly every query needs. They rarely change, so the cache keeps them, and
//! everything is evaluated again when they do.

use serde::{Deserialize, Serialize};

use super::{Project, accessors, bus};
use crate::config::{Bus, EngineVersion};
use crate::engine;
use crate::facts::Marker;
use crate::source::FileKind;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Overview {
    pub(super) is_networked: bool,
    /// Configured, built in, and recognised in the project's code.
    pub(super) buses: Vec<Bus>,
    /// Each name that an asserting accessor has, with its hash.
    pub(super) accessor_names: Vec<(u32, String)>,
}

impl<'p> Project<'p> {
    /// Must come before any other query.
    pub fn work_out_overview(&'p self) -> Overview {
        let configured = self.config().authority.guards.iter().map(|guard| guard.rsplit("::").next().unwrap_or(guard));
        let mut tests = engine::AUTHORITY_TESTS
            .iter()
            .copied()
            .chain([engine::AUTHORITY_ROLE, engine::CLIENT_NET_MODE])
            .chain(configured);
        let is_networked =
            self.files_marked(Marker::Networking).next().is_some() || tests.any(|test| self.code_mentions(test));
        let buses: Vec<Bus> = self.config().buses().cloned().chain(bus::recognise_routers(self)).collect();
        Overview { is_networked, accessor_names: accessors::candidate_names(self, &buses), buses }
    }

    pub fn adopt(&self, overview: Overview) {
        self.overview.get_or_init(|| overview);
    }

    pub fn overview(&self) -> &Overview {
        self.overview.get().expect("the overview is adopted before any query")
    }

    pub fn buses(&self) -> &[Bus] {
        &self.overview().buses
    }

    /// It has an RPC, a replicated property, a rep-notify or an authority test.
    pub fn is_networked(&self) -> bool {
        self.overview().is_networked
    }

    /// A folder of plain C++ is not a clean Unreal project.
    pub fn looks_like_unreal(&self) -> bool {
        let is_described =
            !self.layout.modules.is_empty() || !self.layout.projects.is_empty() || !self.layout.plugins.is_empty();
        self.own_files().any(|file| match FileKind::of(file.path()) {
            Some(FileKind::Cpp) => {
                is_described
                    || file.classes().any(|class| class.declaration.specifiers.is_some())
                    || !file.declared().tags.is_empty()
                    || file.functions().any(|it| it.mentions("Super"))
            }
            kind => kind == Some(FileKind::Asset),
        })
    }

    pub fn engine(&self) -> Option<EngineVersion> {
        self.config().engine.as_deref().and_then(EngineVersion::parse).or_else(|| self.layout.engine_of(self.game))
    }
}
