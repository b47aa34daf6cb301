//! One line of the route table: what serves it, who may call it, and what it takes and gives.

use actix_web::{
    FromRequest, Handler, Responder,
    body::BoxBody,
    dev::ServiceRequest,
    http::Method,
    middleware::{Next, from_fn},
    web,
};

use crate::{admission::Work, http::check_query_keys};

/// Who may call a route. Its handler's arguments enforce this, and a test holds each to the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Access {
    Anyone,
    Player,
    /// A player, whose token comes in the socket's first frame.
    Socket,
    /// The support token, or the admin token.
    Staff,
    Admin,
}

/// The body of a good answer.
#[derive(Clone, Copy)]
pub(super) enum Answer {
    /// The name of a message in the .proto files.
    Message(&'static str),
    /// A media type.
    Other(&'static str),
}

pub(super) struct Route {
    pub method: Method,
    pub path: &'static str,
    pub access: Access,
    pub summary: &'static str,
    /// The only keys that its query may have.
    pub query: &'static [&'static str],
    pub headers: &'static [&'static str],
    pub body: Option<&'static str>,
    pub answer: Answer,
    work: Work,
    service: actix_web::Route,
}

/// A route that answers with plain JSON and whose work can wait, until it says otherwise.
pub(super) fn route<F, Args>(
    method: Method,
    path: &'static str,
    access: Access,
    handler: F,
    summary: &'static str,
) -> Route
where
    F: Handler<Args, Output: Responder + 'static>,
    Args: FromRequest + 'static,
{
    let service = web::method(method.clone()).to(handler);
    let answer = Answer::Other("application/json");
    Route {
        method,
        path,
        access,
        summary,
        query: &[],
        headers: &[],
        body: None,
        answer,
        work: Work::Other,
        service,
    }
}

impl Route {
    pub fn work(self, work: Work) -> Self {
        Self { work, ..self }
    }

    pub fn query(self, query: &'static [&'static str]) -> Self {
        Self { query, ..self }
    }

    pub fn headers(self, headers: &'static [&'static str]) -> Self {
        Self { headers, ..self }
    }

    pub fn takes<M: prost::Message>(self) -> Self {
        Self { body: Some(message_name::<M>()), ..self }
    }

    pub fn gives<M: prost::Message>(self) -> Self {
        Self { answer: Answer::Message(message_name::<M>()), ..self }
    }

    pub fn gives_raw(self, media_type: &'static str) -> Self {
        Self { answer: Answer::Other(media_type), ..self }
    }

    pub fn into_service(self) -> actix_web::Route {
        // Probes and pages need no database, and browsers add query keys of their own.
        if !self.path.starts_with("/v1/") {
            return self.service;
        }
        let Self { query, access, work, .. } = self;
        self.service.wrap(from_fn(move |request: ServiceRequest, next: Next<BoxBody>| async move {
            // A socket's faults are told in its frames.
            if access != Access::Socket
                && let Err(problem) = check_query_keys(request.request(), query)
            {
                return Ok(request.error_response(problem));
            }
            work.admit(request, next).await
        }))
    }
}

fn message_name<M>() -> &'static str {
    std::any::type_name::<M>().rsplit("::").next().unwrap_or_default()
}
