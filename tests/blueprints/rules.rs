//! The rules in which Blueprint nodes take part.

use super::asset::ON_MESSAGE;
use super::*;

const STARTED: &str = "Match.Round.Started";

#[test]
fn a_blueprint_listener_needs_the_very_struct_that_is_published() {
    let sandbox = game();
    sandbox.code("AActor", BROADCAST);
    for other in ["/Script/Game.Score", "/Script/Game.Result", "/Game/UI/S_Line.S_Line"] {
        sandbox.blueprint(LISTENER, [Node::listen(ENDED, other)]);
        assert_eq!(sandbox.reported("--all", "CH-01"), [at("error", LISTENER)], "{other}");
    }
    sandbox.blueprint(LISTENER, [Node::listen(ENDED, ROUND)]);
    assert_eq!(sandbox.reported("--all", "CH-01"), NOTHING);
}

#[test]
fn a_blueprint_publisher_is_held_against_a_listener_in_source() {
    let sandbox = game();
    sandbox.code("AActor", REGISTER);
    sandbox.blueprint(PUBLISHER, [Node::publish(ENDED, "/Script/Game.Score")]);
    assert_eq!(sandbox.reported("--all", "CH-01"), [at("error", SOURCE)]);
    for fitting_or_unknown in [ROUND, ""] {
        sandbox.blueprint(PUBLISHER, [Node::publish(ENDED, fitting_or_unknown)]);
        assert_eq!(sandbox.reported("--all", "CH-01"), NOTHING);
    }
}

#[test]
fn only_a_live_node_counts_as_a_publisher() {
    let sandbox = game();
    sandbox.code("AActor", REGISTER);
    sandbox.blueprint(PUBLISHER, [Node::publish(ENDED, ROUND).disabled()]);
    assert_eq!(sandbox.reported("--all", "CH-02"), [at("warning", SOURCE)]);
    sandbox.blueprint(PUBLISHER, [Node::publish(&ENDED.to_lowercase(), ROUND)]);
    assert_eq!(sandbox.reported("--all", "CH-02"), NOTHING);
}

#[test]
fn a_blueprint_listener_needs_a_publisher() {
    let sandbox = game();
    sandbox.code("AActor", BROADCAST);
    sandbox.blueprint(LISTENER, [Node::listen("Match.Round", ROUND)]);
    assert_eq!(sandbox.reported("--all", "CH-02"), [at("warning", LISTENER)]);
    sandbox.blueprint(PUBLISHER, [Node::publish("", ROUND)]);
    assert_eq!(sandbox.reported("--all", "CH-02"), [at("note", LISTENER)], "a run-time channel may be this one");
    sandbox.blueprint(LISTENER, [Node::listen("Match.Round", ROUND).partial()]);
    assert_eq!(sandbox.reported("--all", "CH-02"), NOTHING);
}

#[test]
fn a_live_listener_without_a_type_is_noted() {
    let sandbox = game();
    let mut blueprint = Blueprint::of(Engine::V5_1, [Node::listen(ENDED, ROUND)]);
    blueprint.add(Node::listen(ENDED, ""));
    sandbox.write(LISTENER, blueprint.bytes());
    assert_eq!(sandbox.reported("--all", "MB-03"), NOTHING);
    sandbox.blueprint(LISTENER, [Node::listen(ENDED, "")]);
    assert_eq!(sandbox.reported("--all", "MB-03"), [at("note", LISTENER)]);
}

fn relay(heard: &str, step: Node, published: &str) -> Vec<u8> {
    let mut blueprint = Blueprint::new(Engine::V5_6);
    let listen = blueprint.start(Node::listen(heard, ROUND));
    let step = blueprint.after(listen, ON_MESSAGE, step);
    blueprint.after(step, "then", Node::publish(published, ROUND));
    blueprint.bytes()
}

#[test]
fn chains_of_exec_links_close_a_cycle() {
    let log = || Node::call("/Script/Engine.KismetSystemLibrary", "PrintString");
    let sandbox = game();
    sandbox.write("Content/B_Restart.uasset", relay(ENDED, log(), STARTED));
    for (step, levels) in [(log(), &["error"][..]), (Node::branch(), &["warning"]), (Node::delay(), &[])] {
        sandbox.write("Content/B_Finish.uasset", relay(STARTED, step, ENDED));
        let findings = sandbox.findings(&["--all", "--select", "MB-12"]);
        assert_eq!(findings.iter().map(|finding| text(&finding["level"])).collect::<Vec<_>>(), levels);
        for message in findings.iter().map(|finding| text(&finding["message"])) {
            assert!(message.contains(STARTED) && message.contains(ENDED), "{message}");
        }
    }
}

#[test]
fn sharing_an_asset_is_no_edge() {
    let sandbox = game();
    let mut blueprint = Blueprint::of(Engine::V5_6, [Node::publish(ENDED, ROUND)]);
    let listen = blueprint.start(Node::listen(ENDED, ROUND));
    blueprint.after(listen, "then", Node::publish(ENDED, ROUND));
    sandbox.write(LISTENER, blueprint.bytes());
    assert_eq!(sandbox.reported("--all", "MB-12"), NOTHING);
    blueprint.after(listen, ON_MESSAGE, Node::publish(ENDED, ROUND));
    sandbox.write(LISTENER, blueprint.bytes());
    assert_eq!(sandbox.reported("--all", "MB-12"), [at("error", LISTENER)]);
}

#[test]
fn a_command_name_in_an_asset_is_reported_and_the_asset_is_never_patched() {
    let sandbox = game();
    sandbox.blueprint(PUBLISHER, [Node::publish("Weapon.Give", ROUND), Node::publish(ENDED, ROUND)]);
    assert_eq!(sandbox.reported("--all", "MB-14"), [at("error", PUBLISHER)]);
    let before = std::fs::read(sandbox.root.join(PUBLISHER)).unwrap();
    let fix = sandbox.uelint(&["fix", "--all", "--unsafe", "--select", "MB-14"]);
    assert!(matches!(fix.code, 0 | 1), "{fix:?}");
    assert_eq!(std::fs::read(sandbox.root.join(PUBLISHER)).unwrap(), before);
}

#[test]
fn a_widget_does_not_hear_the_server() {
    let sandbox = game();
    let networked = "UCLASS()\nclass AHero : public APawn\n{\n\tGENERATED_BODY()\n\
                     \tUFUNCTION(Server, Reliable)\n\tvoid ServerJump();\n};\n";
    sandbox.write("Source/Game/Hero.h", networked);
    sandbox.code("AGameModeBase", BROADCAST);
    let listener = Blueprint::of(Engine::V5_6, [Node::listen(ENDED, ROUND)]);
    sandbox.write(LISTENER, listener.bytes());
    assert_eq!(sandbox.reported("--all", "MB-15"), NOTHING, "an actor may listen on the server");
    sandbox.write(LISTENER, listener.mentioning("WidgetBlueprint").bytes());
    assert_eq!(sandbox.reported("--all", "MB-15"), [at("warning", SOURCE)]);
    sandbox.blueprint(PUBLISHER, [Node::publish(ENDED, ROUND)]);
    assert_eq!(sandbox.reported("--all", "MB-15"), NOTHING, "a Blueprint may publish on clients");
}
