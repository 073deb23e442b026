use super::orphans::report_orphans;
use crate::model::bus::Graph;
use crate::rules::Reporter;
use crate::survey::Role;

pub(in crate::rules) fn check<'p>(graph: &Graph<'p>, report: &mut Reporter<'p>) {
    report_orphans(graph, report, Role::Listen, "this listener never runs");
}
