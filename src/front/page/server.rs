//! HTTP on the loopback address. It refuses what does not come from its own page, and hands the
//! rest to the thread that has the game.

use std::convert::Infallible;
use std::net::TcpListener;
use std::sync::mpsc;
use std::time::Duration;

use hyper::body::{Body, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::sync::oneshot;

use crate::base::text::json_text;

/// The most bytes of a request's address and headers.
const LONGEST_HEAD: usize = 64 << 10;
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
                      img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(super) struct Reply {
    pub status: StatusCode,
    pub kind: &'static str,
    pub body: String,
}

impl Reply {
    pub fn json(status: StatusCode, object: serde_json::Value) -> Self {
        Reply { status, kind: "application/json", body: json_text(object) }
    }

    pub fn refusal(status: StatusCode, cause: &str) -> Self {
        Self::json(status, serde_json::json!({"error": cause}))
    }
}

/// A request that has been let in.
pub(super) struct Visit {
    pub path: String,
    pub query: String,
    pub reply: oneshot::Sender<Reply>,
}

/// Serves on a thread of its own, for as long as the process lives.
pub(super) fn spawn(listener: TcpListener) -> std::io::Result<mpsc::Receiver<Visit>> {
    let port = listener.local_addr()?.port();
    let (visits, receiver) = mpsc::channel();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    let accept = async move {
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                // Most likely there are too many open files, which passes.
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            let visits = visits.clone();
            let service = service_fn(move |request| respond(request, port, visits.clone()));
            let mut http = http1::Builder::new();
            http.timer(TokioTimer::new()).max_buf_size(LONGEST_HEAD).half_close(true);
            tokio::spawn(http.serve_connection(TokioIo::new(stream), service));
        }
    };
    std::thread::Builder::new().spawn(move || runtime.block_on(accept))?;
    Ok(receiver)
}

async fn respond(
    request: Request<Incoming>,
    port: u16,
    visits: mpsc::Sender<Visit>,
) -> Result<Response<String>, Infallible> {
    let Reply { status, kind, body } = match refusal(&request, port) {
        Some(refusal) => refusal,
        None => {
            let (reply, replied) = oneshot::channel();
            let path = request.uri().path().to_owned();
            let query = request.uri().query().unwrap_or("").to_owned();
            let _ = visits.send(Visit { path, query, reply });
            replied.await.unwrap_or_else(|_| {
                Reply::refusal(StatusCode::SERVICE_UNAVAILABLE, "the game has ended")
            })
        }
    };
    let response = Response::builder()
        .status(status)
        .header("content-type", format!("{kind}; charset=utf-8"))
        .header("content-security-policy", POLICY)
        .header("cross-origin-resource-policy", "same-origin")
        .header("x-content-type-options", "nosniff")
        .header("cache-control", "no-store");
    Ok(response.body(body).expect("the headers are valid"))
}

/// Another site can have a browser send requests here, and can point a name of its own at this
/// address. The browser's headers give both away.
fn refusal(request: &Request<Incoming>, port: u16) -> Option<Reply> {
    let headers =
        |name| request.headers().get_all(name).into_iter().map(|it| it.to_str().unwrap_or("?"));
    let is_own = |host: &str| {
        let (name, at) = host.rsplit_once(':').unwrap_or((host, "80"));
        (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && at == port.to_string()
    };
    let hosts: Vec<_> =
        headers("host").chain(request.uri().authority().map(|it| it.as_str())).collect();
    // A link to the page may be followed from anywhere.
    let is_link = request.uri().path() == "/" && headers("sec-fetch-mode").eq(["navigate"]);
    let foreign = headers("origin")
        .any(|origin| origin.strip_prefix("http://") != hosts.first().copied())
        || (!is_link
            && headers("sec-fetch-site").any(|site| site != "same-origin" && site != "none"));
    let sizes = request.headers().iter().map(|(name, value)| name.as_str().len() + value.len());
    let (status, cause) = if hosts.is_empty() || !hosts.iter().all(|host| is_own(host)) {
        (StatusCode::FORBIDDEN, "the host must be 127.0.0.1 or localhost, with this port")
    } else if foreign {
        (StatusCode::FORBIDDEN, "requests from another origin are refused")
    } else if sizes.sum::<usize>() > LONGEST_HEAD {
        (StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE, "the headers are too long")
    } else if !request.body().is_end_stream() {
        (StatusCode::PAYLOAD_TOO_LARGE, "a request may have no body")
    } else if request.method() != Method::GET && request.method() != Method::HEAD {
        (StatusCode::METHOD_NOT_ALLOWED, "only GET is served")
    } else {
        return None;
    };
    Some(Reply::refusal(status, cause))
}
