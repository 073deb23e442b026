//! As much of the config as the asset reader looks at.

#[derive(Debug, PartialEq)]
pub struct Bus {
    pub class: String,
    pub aliases: Vec<String>,
    pub blueprint_broadcast: Vec<BlueprintPublish>,
    pub blueprint_listen: Vec<BlueprintListen>,
}

#[derive(Debug, PartialEq)]
pub struct BlueprintPublish {
    pub function: String,
    pub channel_pin: String,
    pub payload_pin: String,
}

#[derive(Debug, PartialEq)]
pub struct BlueprintListen {
    pub node: String,
    pub channel_pin: String,
    pub payload_pin: String,
    pub match_pin: String,
    pub message_pin: String,
}

pub fn message_router() -> Bus {
    Bus {
        class: "UGameplayMessageSubsystem".into(),
        aliases: Vec::new(),
        blueprint_broadcast: vec![BlueprintPublish {
            function: "K2_BroadcastMessage".into(),
            channel_pin: "Channel".into(),
            payload_pin: "Message".into(),
        }],
        blueprint_listen: vec![BlueprintListen {
            node: "K2Node_AsyncAction_ListenForGameplayMessages".into(),
            channel_pin: "Channel".into(),
            payload_pin: "PayloadType".into(),
            match_pin: "MatchType".into(),
            message_pin: "OnMessageReceived".into(),
        }],
    }
}
