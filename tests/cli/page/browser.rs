//! Drives headless Chromium through its DevTools pipe, with real keys, clicks and touches.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const DESKTOP: u32 = 1280;
pub const PHONE: u32 = 360;
const PATIENCE: Duration = Duration::from_secs(60);

/// In scope of every expression.
const HELPERS: &str = r#"
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((element) => element.textContent);
const named = (selector, start) => all(selector).find((element) => element.textContent.startsWith(start));
"#;

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    sent: u64,
    width: u32,
    _profile: TempDir,
}

impl Browser {
    /// `place` is the part of the address after the `#`.
    pub fn open(page: &Path, place: &str, width: u32) -> Self {
        let profile = tempfile::tempdir().unwrap();
        let is_root = rustix::process::geteuid().is_root();
        // Chromium reads commands from descriptor 3, and replies on 4.
        let mut process = Command::new("sh")
            .args([
                "-c",
                r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#,
                "sh",
            ])
            .args([
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-sync",
            ])
            .args([
                "--disable-background-networking",
                "--disable-component-update",
                "--remote-debugging-pipe",
            ])
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut browser = Self {
            replies: BufReader::new(process.stdout.take().unwrap()),
            process,
            session: None,
            sent: 0,
            width,
            _profile: profile,
        };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attach = json!({"targetId": target["targetId"], "flatten": true});
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        browser.call("Runtime.enable", json!({}));
        browser.call(
            "Emulation.setDeviceMetricsOverride",
            json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": width == PHONE}),
        );
        browser.call(
            "Emulation.setTouchEmulationEnabled",
            json!({"enabled": width == PHONE}),
        );
        browser.call(
            "Page.navigate",
            json!({"url": format!("file://{}#{place}", page.display())}),
        );
        browser.wait_for("location.protocol === 'file:' && document.readyState === 'complete'");
        browser
    }

    /// Returns null if the page was being replaced. Panics if the page's script has thrown.
    fn call(&mut self, method: &str, params: Value) -> Value {
        self.sent += 1;
        let mut message = json!({"id": self.sent, "method": method, "params": params});
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        let commands = self.process.stdin.as_mut().unwrap();
        commands
            .write_all(format!("{message}\0").as_bytes())
            .unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "chromium has ended");
            let mut reply: Value = serde_json::from_slice(&bytes).unwrap();
            assert_ne!(reply["method"], "Runtime.exceptionThrown", "{reply:#}");
            if reply["id"] == self.sent {
                return reply["result"].take();
            }
        }
    }

    #[track_caller]
    pub fn get(&mut self, expression: &str) -> Value {
        let code = format!("{{ {HELPERS} {expression} }}");
        let mut reply = self.call(
            "Runtime.evaluate",
            json!({"expression": code, "returnByValue": true}),
        );
        assert!(
            reply["exceptionDetails"].is_null(),
            "{expression}: {reply:#}"
        );
        reply["result"]["value"].take()
    }

    #[track_caller]
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        serde_json::from_value(self.get(&format!("texts({selector:?})"))).unwrap()
    }

    #[track_caller]
    pub fn wait_for(&mut self, condition: &str) {
        let start = Instant::now();
        while self.get(&format!("Boolean({condition})")) != true {
            assert!(start.elapsed() < PATIENCE, "never true: {condition}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    pub fn reload(&mut self) {
        self.get("window.isStale = true; location.reload()");
        self.wait_for("!window.isStale && document.readyState === 'complete'");
    }

    /// Goes to another place on the page, as typing its address does.
    pub fn visit(&mut self, place: &str) {
        self.get(&format!("location.hash = {place:?}"));
    }

    /// Scrolls to the first element that matches and starts with this text, and returns its middle.
    #[track_caller]
    pub fn locate(&mut self, selector: &str, start: &str) -> [f64; 2] {
        let code = format!(
            "const element = named({selector:?}, {start:?});
             element.scrollIntoView({{ block: 'center' }});
             const box = element.getClientRects()[0];
             [box.x + box.width / 2, box.y + box.height / 2]"
        );
        serde_json::from_value(self.get(&code)).unwrap()
    }

    /// With a finger on a phone, and otherwise with the mouse.
    #[track_caller]
    pub fn click(&mut self, selector: &str, start: &str) {
        let [x, y] = self.locate(selector, start);
        self.get("window.hasClicked = false; addEventListener('click', () => { window.hasClicked = true; }, true)");
        if self.width == PHONE {
            for (kind, points) in [
                ("touchStart", json!([{"x": x, "y": y}])),
                ("touchEnd", json!([])),
            ] {
                self.call(
                    "Input.dispatchTouchEvent",
                    json!({"type": kind, "touchPoints": points}),
                );
            }
        } else {
            self.drag([x, y], [x, y]);
        }
        self.wait_for("window.hasClicked");
    }

    pub fn drag(&mut self, from: [f64; 2], to: [f64; 2]) {
        for (kind, [x, y]) in [
            ("mousePressed", from),
            ("mouseMoved", to),
            ("mouseReleased", to),
        ] {
            let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn press(&mut self, key: &str) {
        let code = match key {
            "Tab" => 9,
            "Enter" => 13,
            "Escape" => 27,
            _ => 0,
        };
        for kind in ["keyDown", "keyUp"] {
            let event = json!({"type": kind, "key": key, "windowsVirtualKeyCode": code});
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    /// Replaces the text of the search box.
    pub fn search(&mut self, text: &str) {
        self.get("all('input')[0].focus(); all('input')[0].select()");
        self.call("Input.insertText", json!({"text": text}));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // It ends, with its helpers, when the pipe closes.
        drop(self.process.stdin.take());
        let _ = std::io::copy(&mut self.replies, &mut std::io::sink());
        let _ = self.process.wait();
    }
}
