use serde_json::json;

use crate::bus_project;
use crate::support::Sandbox;

#[test]
fn every_format_shows_the_whole_bus() {
    let sandbox = bus_project();
    for format in ["text", "dot", "mermaid"] {
        insta::assert_snapshot!(format, sandbox.uelint(&["channels", "--format", format]).exits(0).stdout);
    }
}

#[test]
fn json_lists_each_endpoint_once() {
    let document = bus_project().uelint(&["channels", "--format", "json"]).exits(0).json();
    let endpoints = document["endpoints"].as_array().unwrap();
    assert_eq!((&document["version"], &document["skipped"], endpoints.len()), (&json!(1), &json!([]), 9));
    let partial = endpoints.iter().find(|end| end["channel"] == "Race.Lap").unwrap();
    let fields = ["role", "payload", "match", "origin", "symbol"].map(|name| partial[name].clone());
    assert_eq!(fields, ["listen", "FLap", "partial", "cpp", "UBoard::WatchEveryLap"]);
    assert_eq!((&partial["location"]["path"], &partial["owner"]["line"]), (&json!("Source/Game/Race.cpp"), &json!(3)));
    assert!(endpoints[8]["channel"].is_null());
}

#[test]
fn a_pattern_finds_the_listeners_of_a_parent_too() {
    let sandbox = bus_project();
    let channels = |pattern| {
        let document = sandbox.uelint(&["channels", pattern, "--format", "json"]).exits(0).json();
        document["endpoints"].as_array().unwrap().iter().map(|end| end["channel"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(channels("lap.FINISHED"), ["Race.Lap.Finished", "Race.Lap"]);
    assert_eq!(channels("*.Seen"), ["Flag.Seen", "Flag.Seen"]);
    assert!(channels("Seen*").is_empty());
    sandbox.uelint(&["channels", "Finished"]).exits(0).says("through Race.Lap").says("Not shown: 1 endpoint");
}

#[test]
fn an_empty_answer_says_why() {
    bus_project().uelint(&["channels", "Pit.Stoped"]).exits(0).says("The nearest is `Pit.Stopped`");
    let sandbox = Sandbox::project();
    sandbox.write("Source/Game/Game.cpp", "void Start() {}\n");
    sandbox.uelint(&["channels"]).exits(0).says("[[bus]]");
}
