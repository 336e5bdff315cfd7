//! A static host for `dist/`, under a sub-path, that remembers what it was asked for.

use std::{
    fs,
    sync::{Arc, Mutex},
    thread,
};

use tiny_http::{Header, Response, Server};

const SUB_PATH: &str = "/some/where/";

pub struct Site {
    pub url: String,
    server: Arc<Server>,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Site {
    pub fn start() -> Self {
        assert!(fs::exists("dist/index.html").unwrap(), "there is no built page: run scripts/build");
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let site = Self {
            url: format!("http://{}{SUB_PATH}", server.server_addr()),
            server: server.clone(),
            requests: Arc::default(),
        };
        let requests = site.requests.clone();
        thread::spawn(move || {
            for request in server.incoming_requests() {
                requests.lock().unwrap().push(format!(
                    "{} {} {}",
                    request.method(),
                    request.url(),
                    request.body_length().unwrap_or(0)
                ));
                let name =
                    request.url().strip_prefix(SUB_PATH).map(|name| if name.is_empty() { "index.html" } else { name });
                let kinds = [(".html", "text/html"), (".js", "text/javascript"), (".css", "text/css")];
                let kind = kinds
                    .iter()
                    .find(|(ending, _)| name.is_some_and(|name| name.ends_with(ending)))
                    .map_or("application/octet-stream", |(_, kind)| kind);
                let response = name
                    .and_then(|name| fs::read(format!("dist/{name}")).ok())
                    .map_or(Response::from_data([]).with_status_code(404), Response::from_data);
                let _ = request.respond(response.with_header(Header::from_bytes("Content-Type", kind).unwrap()));
            }
        });
        site
    }

    /// Each as its method, its address and the length of its body.
    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.server.unblock();
    }
}
