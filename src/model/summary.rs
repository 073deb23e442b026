pub(crate) fn survey(_: &[super::Project]) -> crate::survey::Survey {
    panic!("not built yet")
}
