//! The least HTTP server that will do, on loopback.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

use serde_json::{Value, json};

#[derive(Debug, Clone)]
pub struct Request {
    pub method: String,
    pub path: String,
    pub query: HashMap<String, String>,
    pub headers: HashMap<String, String>,
    pub body: Value,
}

#[derive(Clone)]
pub struct Response {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: Value,
}

impl Response {
    pub fn new(status: u16, body: Value) -> Self {
        Self { status, headers: Vec::new(), body }
    }

    pub fn error(status: u16, message: &str) -> Self {
        Self::new(status, json!({"message": message}))
    }

    pub fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }
}

/// Serves until the process ends, and returns its origin. On `None` it stays silent until the client hangs up.
pub fn serve(handle: impl Fn(Request) -> Option<Response> + Send + Sync + 'static) -> String {
    let (listener, handle) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(handle));
    let origin = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let handle = Arc::clone(&handle);
            std::thread::spawn(move || match handle(read(&stream)) {
                Some(response) => write(&mut stream, &response),
                None => drop(stream.read(&mut [0])),
            });
        }
    });
    origin
}

fn read(stream: &TcpStream) -> Request {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> = reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let [method, target, _] = head[0].split(' ').collect::<Vec<_>>()[..] else { panic!("bad request: {head:?}") };
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let entry = |(key, value): (&str, &str)| (key.to_lowercase(), value.trim().to_owned());
    let headers: HashMap<_, _> = head[1..].iter().filter_map(|line| line.split_once(':')).map(entry).collect();
    let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body).unwrap();
    Request {
        method: method.to_owned(),
        path: path.to_owned(),
        query: query.split('&').filter_map(|pair| pair.split_once('=')).map(entry).collect(),
        headers,
        body: serde_json::from_slice(&body).unwrap_or_default(),
    }
}

fn write(stream: &mut TcpStream, response: &Response) {
    let headers: String = response.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let (status, body) = (response.status, response.body.to_string());
    let head = format!("HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}\r\n{headers}", body.len());
    let _ = stream.write_all(format!("{head}\r\n{body}").as_bytes());
}
