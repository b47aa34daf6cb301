//! The console's files, from inside the binary. They hold no secret: its pages sign in themselves.

use actix_web::{HttpRequest, HttpResponse, web};
use include_dir::{Dir, include_dir};

use crate::problem::Problem;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../console");

/// The pages hold the admin token and show players' text, so they may run, load and call nothing
/// but this server's own files and routes, and no string may become markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

pub(super) async fn page(request: HttpRequest) -> Result<HttpResponse, Problem> {
    serve(&request, "index.html")
}

pub(super) async fn file(
    path: web::Path<String>,
    request: HttpRequest,
) -> Result<HttpResponse, Problem> {
    if matches!(path.as_str(), "" | "index.html") {
        // The page's links are relative, so that a proxy may serve Carom under a path.
        return Ok(HttpResponse::Found().insert_header(("location", "../console")).finish());
    }
    serve(&request, &path)
}

fn serve(request: &HttpRequest, path: &str) -> Result<HttpResponse, Problem> {
    let (file, media_type) = FILES
        .get_file(path)
        .zip(media_type(path))
        .ok_or_else(|| Problem::not_found(format!("The console has no file {path:?}.")))?;
    let tag = format!("\"{}\"", &blake3::hash(file.contents()).to_hex()[..32]);
    let held = request.headers().get("if-none-match").and_then(|held| held.to_str().ok());
    let is_held = held.is_some_and(|held| held.contains(&tag));
    let mut response = if is_held { HttpResponse::NotModified() } else { HttpResponse::Ok() };
    response
        .content_type(media_type)
        .insert_header(("etag", tag))
        // The browser must ask again each time, so that an upgrade never meets a module of the release before.
        .insert_header(("cache-control", "no-cache"))
        .insert_header(("content-security-policy", POLICY))
        .insert_header(("x-content-type-options", "nosniff"))
        .insert_header(("referrer-policy", "no-referrer"));
    Ok(if is_held { response.finish() } else { response.body(file.contents()) })
}

fn media_type(path: &str) -> Option<&'static str> {
    Some(match path.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "txt" => "text/plain; charset=utf-8",
        "svg" => "image/svg+xml",
        "woff2" => "font/woff2",
        _ => return None,
    })
}
