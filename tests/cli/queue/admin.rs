//! Looks at the test's server and changes it, as its administrator would with the `nats` command.

use serde_json::{Value, json};
use tokio::runtime::{Builder, Runtime};

use super::server::{Server, wait_for};

pub const JOBS: &str = "GRADER_JOBS";
pub const RESULTS: &str = "GRADER_RESULTS";
pub const BLOBS: &str = "OBJ_grader";

pub struct Admin {
    client: async_nats::Client,
    runtime: Runtime,
}

impl Admin {
    pub fn of(server: &Server) -> Self {
        let runtime: Runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let client = runtime.block_on(async_nats::connect(server.url())).unwrap();
        Self { client, runtime }
    }

    fn request(&self, subject: String, payload: Vec<u8>) -> Value {
        let reply = (self.runtime).block_on(self.client.request(subject, payload.into()));
        serde_json::from_slice(&reply.unwrap().payload).unwrap()
    }

    fn api(&self, call: &str, body: &Value) -> Value {
        self.request(format!("$JS.API.{call}"), body.to_string().into())
    }

    #[track_caller]
    fn change(&self, call: &str, body: &Value) {
        let reply: Value = self.api(call, body);
        assert!(reply["error"].is_null(), "{reply}");
    }

    pub fn stream(&self, name: &str) -> Value {
        self.api(&format!("STREAM.INFO.{name}"), &json!({}))
    }

    pub fn count(&self, stream: &str) -> u64 {
        let count: Option<u64> = self.stream(stream)["state"]["messages"].as_u64();
        count.unwrap_or(0)
    }

    #[track_caller]
    pub fn wait_for_count(&self, stream: &str, count: u64) {
        let what = || format!("{count} messages in {}", self.stream(stream));
        wait_for(what, || (self.count(stream) == count).then_some(()));
    }

    pub fn keep_for(&self, stream: &str, seconds: u64) {
        let mut config: Value = self.stream(stream)["config"].clone();
        config["max_age"] = json!(seconds * 1_000_000_000);
        config["duplicate_window"] = config["max_age"].clone();
        self.change(&format!("STREAM.UPDATE.{stream}"), &config);
    }

    /// The first lane.
    fn lane(&self) -> Value {
        self.api(&format!("CONSUMER.LIST.{JOBS}"), &json!({}))["consumers"][0].clone()
    }

    /// Waits for these jobs, and has the server hand one on after 3 seconds of silence.
    pub fn hurry(&self, jobs: u64) {
        self.wait_for_count(JOBS, jobs);
        let mut config: Value = self.lane()["config"].clone();
        config["ack_wait"] = json!(3_000_000_000u64);
        let name: &str = config["durable_name"].as_str().unwrap();
        let body: Value = json!({"stream_name": JOBS, "config": config});
        self.change(&format!("CONSUMER.DURABLE.CREATE.{JOBS}.{name}"), &body);
    }

    /// How often a job has been handed to a worker.
    pub fn deliveries(&self) -> u64 {
        let count: Option<u64> = self.lane()["delivered"]["consumer_seq"].as_u64();
        count.unwrap_or(0)
    }

    #[track_caller]
    pub fn wait_for_deliveries(&self, count: u64) {
        let what = || format!("{count} deliveries in {}", self.lane());
        wait_for(what, || (self.deliveries() >= count).then_some(()));
    }

    pub fn message(&self, stream: &str, sequence: u64) -> (String, Value) {
        let message = self.runtime.block_on(async {
            let context = async_nats::jetstream::new(self.client.clone());
            let stream = context.get_stream(stream).await.unwrap();
            stream.get_raw_message(sequence).await.unwrap()
        });
        let body: Value = serde_json::from_slice(&message.payload).unwrap();
        (message.subject.to_string(), body)
    }

    pub fn publish(&self, subject: &str, payload: impl ToString) {
        let payload: String = payload.to_string();
        self.runtime.block_on(async {
            let context = async_nats::jetstream::new(self.client.clone());
            let sent = context.publish(subject.to_owned(), payload.into()).await;
            sent.unwrap().await.unwrap();
        });
    }

    pub fn blob(&self, name: &str) -> Vec<u8> {
        self.runtime.block_on(async {
            let context = async_nats::jetstream::new(self.client.clone());
            let store = context.get_object_store("grader").await.unwrap();
            let (mut object, mut content) = (store.get(name).await.unwrap(), Vec::new());
            tokio::io::copy(&mut object, &mut content).await.unwrap();
            content
        })
    }

    pub fn put_blob(&self, name: &str, mut content: &[u8]) {
        self.runtime.block_on(async {
            let context = async_nats::jetstream::new(self.client.clone());
            let store = context.get_object_store("grader").await.unwrap();
            store.put(name, &mut content).await.unwrap();
        });
    }
}
