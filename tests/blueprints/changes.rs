//! An asset as part of a change.

use super::*;

#[test]
fn a_staged_asset_is_read_from_the_index() {
    let sandbox = game();
    sandbox.code("AActor", BROADCAST);
    sandbox.blueprint(LISTENER, [Node::listen(ENDED, ROUND)]);
    sandbox.commit("listen");

    sandbox.blueprint(LISTENER, [Node::listen(ENDED, "/Script/Game.Score")]);
    assert_eq!(sandbox.reported("--staged", "CH-01"), NOTHING);
    assert_eq!(sandbox.codes(&[]), ["CH-01"]);

    sandbox.git(&["add", "-A"]);
    sandbox.blueprint(LISTENER, [Node::listen(ENDED, ROUND)]);
    sandbox.uelint(&["check", "--staged"]).exits(1).says("CH-01").says(LISTENER);
}

#[test]
fn saving_an_asset_again_introduces_only_what_is_new() {
    let sandbox = game();
    sandbox.blueprint(PUBLISHER, [Node::publish("Weapon.Give", ROUND)]);
    sandbox.commit("inherited");

    sandbox.blueprint(PUBLISHER, [Node::publish(ENDED, ROUND), Node::publish("Weapon.Give", ROUND)]);
    sandbox.git(&["add", "-A"]);
    assert_eq!(sandbox.reported("--staged", "MB-14"), NOTHING);

    sandbox.blueprint(PUBLISHER, [Node::publish("Weapon.Give", ROUND), Node::publish("Hud.AddNotification", ROUND)]);
    sandbox.git(&["add", "-A"]);
    assert_eq!(sandbox.reported("--staged", "MB-14"), [at("error", PUBLISHER)]);
}

#[test]
fn moving_an_asset_introduces_nothing() {
    let sandbox = game();
    sandbox.code("AActor", BROADCAST);
    sandbox.blueprint(LISTENER, [Node::listen(ENDED, "/Script/Game.Score")]);
    sandbox.commit("inherited");
    sandbox.git(&["mv", LISTENER, "Content/B_Renamed.uasset"]);
    assert_eq!(sandbox.reported("--all", "CH-01"), [at("error", "Content/B_Renamed.uasset")]);
    assert_eq!(sandbox.reported("--staged", "CH-01"), NOTHING);
}

#[test]
fn deleting_the_last_publisher_is_reported_at_the_listener() {
    let sandbox = game();
    sandbox.code("AActor", REGISTER);
    sandbox.blueprint(PUBLISHER, [Node::publish(ENDED, ROUND)]);
    sandbox.commit("publish");
    sandbox.git(&["rm", "-q", PUBLISHER]);
    assert_eq!(sandbox.reported("--staged", "CH-02"), [at("warning", SOURCE)]);
}
