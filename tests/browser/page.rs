//! One browser on one page, with the verbs that the tests are written in. Each waits for what it needs.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    os::unix::fs::MetadataExt,
    path::Path,
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use fantoccini::{Client, ClientBuilder, Locator, elements::Element};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::runtime::Runtime;

use crate::site::Site;

const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq)]
pub enum Browser {
    Chromium,
    Firefox,
}

pub struct Page {
    pub site: Site,
    runtime: Runtime,
    client: Client,
    driver: (Child, u16),
    folder: TempDir,
}

#[track_caller]
fn eventually<T>(what: impl Fn() -> String, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {}", what());
        thread::sleep(Duration::from_millis(40));
    }
}

fn capabilities(browser: Browser, folder: &Path) -> Value {
    if browser == Browser::Firefox {
        let preferences = json!({"browser.download.dir": folder, "browser.download.folderList": 2});
        return json!({"moz:firefoxOptions": {"args": ["-headless", "--width=1440", "--height=900"], "prefs": preferences}});
    }
    let flags = "--headless --window-size=1440,1000 --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                 --disable-component-update --disable-sync --disable-dev-shm-usage";
    // Chromium will not start its sandbox for root.
    let is_root = fs::metadata(folder).unwrap().uid() == 0;
    let flags: Vec<&str> = flags.split(' ').chain(is_root.then_some("--no-sandbox")).collect();
    let preferences =
        json!({"download.default_directory": folder, "profile.default_content_setting_values.automatic_downloads": 1});
    json!({"goog:chromeOptions": {"args": flags, "prefs": preferences}})
}

/// The driver picks its own port. One picked for it could be taken by another test's browser before it starts.
fn start_driver(program: &str) -> (Child, u16) {
    let mut driver =
        Command::new(program).arg("--port=0").stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect(program);
    let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
    let is_ready = |line: &String| line.contains("started successfully on port") || line.contains("Listening on");
    let ready = lines.find(is_ready).unwrap_or_else(|| panic!("{program} did not start"));
    thread::spawn(move || lines.count());
    (driver, ready.trim_end_matches('.').rsplit([' ', ':']).next().unwrap().parse().unwrap())
}

impl Page {
    pub fn new() -> Self {
        Self::in_browser(Browser::Chromium)
    }

    pub fn in_browser(browser: Browser) -> Self {
        let (driver, port) = start_driver(if browser == Browser::Firefox { "geckodriver" } else { "chromedriver" });
        let (runtime, folder) =
            (tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap(), TempDir::new().unwrap());
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(capabilities(browser, folder.path()).as_object().unwrap().clone());
        let client = runtime.block_on(builder.connect(&format!("http://127.0.0.1:{port}"))).unwrap();
        let page = Self { site: Site::start(), runtime, client, driver: (driver, port), folder };
        page.visit(&page.site.url);
        page
    }

    /// Loads the address afresh.
    pub fn visit(&self, url: &str) {
        self.load(url);
        self.element("//header");
    }

    pub fn load(&self, url: &str) {
        self.runtime
            .block_on(async { self.client.goto("about:blank").await.and(self.client.goto(url).await) })
            .unwrap();
    }

    /// Runs the body of an async function, which finds its arguments in `given`.
    #[track_caller]
    pub fn script(&self, body: &str, given: Value) -> Value {
        let wrapped = format!(
            "const [given, done] = arguments; (async () => {{ {body} }})().then(done, error => done({{ failed: String(error) }}));"
        );
        let result = self.runtime.block_on(self.client.execute_async(&wrapped, vec![given])).unwrap();
        assert!(result.get("failed").is_none(), "{result}");
        result
    }

    /// A command of Chromium's own, for what WebDriver cannot do.
    pub fn devtools(&self, command: &str, parameters: Value) {
        let session = self.runtime.block_on(self.client.session_id()).unwrap().unwrap();
        let body = json!({"cmd": command, "params": parameters}).to_string();
        let mut stream = TcpStream::connect(("127.0.0.1", self.driver.1)).unwrap();
        let head = format!(
            "POST /session/{session}/goog/cdp/execute HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        stream.write_all((head + &body).as_bytes()).unwrap();
        let mut status = [0; 12];
        stream.read_exact(&mut status).unwrap();
        assert_eq!(&status, b"HTTP/1.1 200", "{command}");
    }

    #[track_caller]
    pub fn wait_until(&self, expression: &str) {
        eventually(
            || expression.to_owned(),
            || (self.script(&format!("return Boolean({expression})"), json!(null)) == true).then_some(()),
        );
    }

    pub fn text(&self, selector: &str) -> String {
        let texts = self.script(
            "return [...document.querySelectorAll(given)].map(found => found.innerText).join(' ')",
            json!(selector),
        );
        texts.as_str().unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Waits until what the selector finds says this.
    #[track_caller]
    pub fn see(&self, selector: &str, part: &str) {
        eventually(
            || format!("{part:?} in {selector}, which has {:?}", self.text(selector)),
            || self.text(selector).contains(part).then_some(()),
        );
    }

    #[track_caller]
    fn element(&self, xpath: &str) -> Element {
        eventually(|| xpath.to_owned(), || self.runtime.block_on(self.client.find(Locator::XPath(xpath))).ok())
    }

    /// Tries again if the page redraws the element under it.
    #[track_caller]
    fn act<T, E>(&self, xpath: &str, action: impl AsyncFn(Element) -> Result<T, E>) {
        let attempt = || {
            let element = self.element(xpath);
            let centred = self.client.execute("arguments[0].scrollIntoView({block: 'center'})", vec![json!(element)]);
            self.runtime.block_on(async { centred.await.ok().and(action(element).await.ok()) })
        };
        eventually(|| format!("{xpath} to respond"), attempt);
    }

    #[track_caller]
    pub fn click_at(&self, xpath: &str) {
        self.act(xpath, async |element| element.click().await);
    }

    /// The first button, link or menu whose text or name starts so.
    #[track_caller]
    pub fn click(&self, name: &str) {
        self.click_at(&format!("//*[self::button or self::a or self::summary][starts-with(normalize-space(), \"{name}\") or starts-with(@aria-label, \"{name}\")]"));
    }

    #[track_caller]
    pub fn choose(&self, select: &str, option: &str) {
        self.act(&format!("//select[@aria-label='{select}']"), async |element| element.select_by_value(option).await);
    }

    #[track_caller]
    pub fn press(&self, xpath: &str, keys: &str) {
        self.act(xpath, async |element| element.send_keys(keys).await);
    }

    pub fn back(&self) {
        self.runtime.block_on(self.client.back()).unwrap();
    }

    /// Hands files to the picker, without waiting.
    pub fn pick(&self, paths: &[&str]) {
        let paths: Vec<String> =
            paths.iter().map(|path| fs::canonicalize(path).unwrap().display().to_string()).collect();
        self.runtime.block_on(self.element("//input[@type='file']").send_keys(&paths.join("\n"))).unwrap();
    }

    pub fn wait_for_overview(&self) {
        self.wait_until("performance.getEntriesByName('overview-complete').length");
    }

    pub fn open(&self, path: &str) {
        self.pick(&[path]);
        self.wait_for_overview();
    }

    pub fn open_sample(&self, title: &str) {
        self.click(title);
        self.wait_for_overview();
    }

    /// Drops a file on the window, whose parts are given by a JavaScript expression.
    pub fn drop_parts(&self, name: &str, parts: &str, given: Value) {
        let body = format!(
            "const dataTransfer = new DataTransfer();
             dataTransfer.items.add(new File({parts}, {name:?}));
             for (const type of ['dragover', 'drop']) {{
                 document.querySelector('main').dispatchEvent(new DragEvent(type, {{ dataTransfer, bubbles: true, cancelable: true }}));
             }}"
        );
        self.script(&body, given);
    }

    pub fn drop_file(&self, name: &str, contents: &str) {
        self.drop_parts(name, "[given]", json!(contents));
    }

    /// Clicks, and returns the file that is saved.
    pub fn download(&self, button: &str, ending: &str) -> Vec<u8> {
        self.click(button);
        let saved = || {
            let paths: Vec<_> = fs::read_dir(self.folder.path()).unwrap().map(|entry| entry.unwrap().path()).collect();
            let [path] = &paths[..] else { return None };
            let bytes =
                fs::read(path).ok().filter(|bytes| !bytes.is_empty() && path.to_string_lossy().ends_with(ending))?;
            fs::remove_file(path).ok().map(|()| bytes)
        };
        eventually(|| format!("a saved {ending}"), saved)
    }

    pub fn report(&self) -> Value {
        serde_json::from_slice(&self.download("Download JSON", ".json")).unwrap()
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        let _ = self.runtime.block_on(self.client.clone().close());
        let _ = self.driver.0.kill();
        let _ = self.driver.0.wait();
    }
}
