//! What `channels` says of assets.

use serde_json::json;

use super::asset::Pin;
use super::*;

/// The endpoints as rows of these fields, sorted.
fn table(sandbox: &Sandbox, fields: &[&str]) -> Value {
    let row = |endpoint: &Value| fields.iter().map(|&field| endpoint[field].clone()).collect();
    let mut rows: Vec<Value> = sandbox.endpoints().iter().map(row).collect();
    rows.sort_by_key(Value::to_string);
    rows.into()
}

#[test]
fn assets_and_source_meet_on_a_channel() {
    let sandbox = game();
    sandbox.code("AActor", BROADCAST);
    sandbox.blueprint(LISTENER, [Node::listen(ENDED, ROUND)]);
    assert_eq!(
        table(&sandbox, &["channel", "role", "payload", "symbol"]),
        json!([[ENDED, "listen", "FRoundResult", "B_Listener"], [ENDED, "publish", "FRoundResult", "ARound::Run"]])
    );
    let listener = sandbox.endpoints().into_iter().find(|endpoint| endpoint["origin"] == "blueprint").unwrap();
    assert_eq!(listener["match"], "exact");
    assert_eq!(listener["location"]["path"], LISTENER);
    assert_eq!(listener["location"].get("line"), Some(&Value::Null));
}

#[test]
fn assets_and_maps_of_every_engine_are_read() {
    let sandbox = game();
    for engine in Engine::ALL {
        let bytes = Blueprint::of(engine, [Node::publish(ENDED, ROUND)]).bytes();
        sandbox.write(&format!("Content/B_{}.uasset", engine.0), &bytes);
        sandbox.write(&format!("Content/L_{}.umap", engine.0), &bytes);
    }
    assert_eq!(table(&sandbox, &["channel"]), json!(vec![[ENDED]; 2 * Engine::ALL.len()]));
}

#[test]
fn a_node_behind_a_long_name_map_is_found() {
    let sandbox = game();
    let mut blueprint = Blueprint::of(Engine::V5_7, [Node::publish(ENDED, ROUND)]);
    blueprint.mentions = (0..3000).map(|number| format!("Variable{number}")).collect();
    sandbox.write(PUBLISHER, blueprint.bytes());
    assert_eq!(table(&sandbox, &["channel"]), json!([[ENDED]]));
}

#[test]
fn dead_nodes_are_left_out_and_run_time_channels_are_null() {
    let sandbox = game();
    let nodes =
        [Node::listen("", ROUND), Node::listen("Match", ROUND).partial(), Node::listen(ENDED, ROUND).disabled()];
    let mut blueprint = Blueprint::of(Engine::V5_6, nodes);
    blueprint.add(Node::publish(ENDED, ROUND));
    sandbox.write(LISTENER, blueprint.bytes());
    assert_eq!(table(&sandbox, &["channel", "match"]), json!([["Match", "partial"], [null, "exact"]]));
}

#[test]
fn a_configured_bus_brings_its_own_nodes() {
    let sandbox = game();
    let send = Node::call("/Script/Game.EventHub", "K2_Send").with(Pin::tag("Topic", ENDED));
    sandbox.blueprint(PUBLISHER, [send.with(Pin::of_struct("Event", ROUND))]);
    let wait =
        Node { class: "/Script/GameEditor.K2Node_WaitForEvent".into(), ..Node::flow("", &["execute"], &["OnEvent"]) };
    let event_type = Pin { default_object: "/Script/Game.Score".into(), ..Pin::input("EventType", "object", "") };
    sandbox.blueprint(LISTENER, [wait.with(Pin::tag("Topic", ENDED)).with(event_type)]);
    sandbox.commit("assets");
    assert_eq!(table(&sandbox, &["role"]), json!([]));
    assert_eq!(sandbox.reported("--all", "CH-01"), NOTHING);

    // The manual's own example. The assets have not changed since the runs above, which may have cached them.
    let manual = include_str!("../../docs/blueprints.md");
    sandbox.write("uelint.toml", manual.split("```").find_map(|block| block.strip_prefix("toml")).unwrap());
    assert_eq!(
        table(&sandbox, &["channel", "role", "payload"]),
        json!([[ENDED, "listen", "FScore"], [ENDED, "publish", "FRoundResult"]])
    );
    assert_eq!(sandbox.reported("--all", "CH-01"), [at("error", LISTENER)]);
}
