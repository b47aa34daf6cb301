//! The table of routes. A path that is not here does not exist.

mod admin;
mod audit;
mod challenges;
mod console;
mod entry;
mod health;
mod lobbies;
mod matches;
mod nodes;
mod openapi;
mod players;
mod queues;
mod replay;
mod rulesets;
mod sessions;

use actix_web::{
    HttpRequest, HttpResponse,
    http::{Method as M, StatusCode},
    web,
};
use carom_protocol as wire;

use self::entry::{Access::*, Route, route};
use crate::{admission::Work, problem::Problem, sockets};

const PAGED: &[&str] = &["limit", "cursor"];
const TEXT: &str = "text/plain";

#[rustfmt::skip]
fn table() -> Vec<Route> {
    vec![
        route(M::POST, "/v1/sessions", Anyone, sessions::sign_in, "Sign in, or renew a session")
            .work(Work::SignIn).takes::<wire::SignIn>().gives::<wire::Session>(),
        route(M::GET, "/v1/me", Player, sessions::me, "The player, their ratings, and the match to rejoin")
            .work(Work::Joining).gives::<wire::Me>(),
        route(M::POST, "/v1/me/link", Player, sessions::link, "Tie a guest to an account")
            .work(Work::Joining).takes::<wire::LinkAccount>().gives::<wire::Me>(),
        route(M::DELETE, "/v1/me/session", Player, sessions::sign_out, "Sign out")
            .work(Work::Joining).gives::<wire::Done>(),
        route(M::GET, "/v1/me/matches", Player, matches::history, "The player's matches, newest first")
            .query(&["state", "limit", "cursor"]).gives::<wire::MatchPage>(),
        route(M::GET, "/v1/queues/{name}/socket", Socket, sockets::wait, "Wait for a match")
            .work(Work::Queue),
        route(M::GET, "/v1/queues/{name}/leaderboard", Player, queues::leaderboard, "A queue's players, best first")
            .query(PAGED).gives::<wire::Leaderboard>(),
        route(M::POST, "/v1/queues/{name}/join", Player, queues::join, "Take a place in a slow queue")
            .work(Work::Joining).takes::<wire::JoinQueue>().gives::<wire::Ticket>(),
        route(M::POST, "/v1/queues/{name}/leave", Player, queues::leave, "Give up a place in a slow queue")
            .work(Work::Joining).gives::<wire::Done>(),
        route(M::POST, "/v1/matches", Player, matches::start, "Play a bot, a scenario or a friend")
            .work(Work::Joining).takes::<wire::StartMatch>().gives::<wire::MatchStarted>(),
        route(M::POST, "/v1/lobbies", Player, lobbies::open, "Open a table for friends to fill")
            .work(Work::Joining).takes::<wire::NewLobby>().gives::<wire::LobbyInfo>(),
        route(M::GET, "/v1/lobbies/{code}", Player, lobbies::info, "A lobby, now or once it has changed")
            .work(Work::Held).query(&["after"]).gives::<wire::LobbyInfo>(),
        route(M::POST, "/v1/lobbies/{code}/join", Player, lobbies::join, "Take a seat in a lobby")
            .work(Work::Joining).takes::<wire::JoinLobby>().gives::<wire::LobbyInfo>(),
        route(M::POST, "/v1/lobbies/{code}/change", Player, lobbies::change, "Be ready, move, add a bot or clear a seat")
            .work(Work::Joining).takes::<wire::ChangeLobby>().gives::<wire::LobbyInfo>(),
        route(M::POST, "/v1/lobbies/{code}/leave", Player, lobbies::leave, "Leave a lobby")
            .work(Work::Joining).gives::<wire::Done>(),
        route(M::POST, "/v1/challenges", Player, challenges::send, "Challenge a player to a slow match")
            .work(Work::Joining).takes::<wire::NewChallenge>().gives::<wire::Challenge>(),
        route(M::GET, "/v1/challenges", Player, challenges::list, "The challenges that the player has sent or got")
            .gives::<wire::ChallengeList>(),
        route(M::POST, "/v1/challenges/{id}/accept", Player, challenges::accept, "Accept a challenge, which makes its match")
            .work(Work::Joining).takes::<wire::AcceptChallenge>().gives::<wire::MatchStarted>(),
        route(M::POST, "/v1/challenges/{id}/decline", Player, challenges::decline, "Decline or withdraw a challenge")
            .work(Work::Joining).gives::<wire::Done>(),
        route(M::GET, "/v1/matches/{id}", Player, matches::info, "Who plays a match, and how it ended")
            .gives::<wire::MatchInfo>(),
        route(M::GET, "/v1/matches/{id}/socket", Socket, sockets::play, "Play or watch")
            .work(Work::Play),
        route(M::GET, "/v1/matches/{id}/state", Player, matches::state, "What the match's socket opens with")
            .work(Work::Play).query(&["since"]).gives::<wire::MatchState>(),
        route(M::GET, "/v1/matches/{id}/replay", Player, replay::replay, "A finished match, as this seat saw it")
            .gives::<wire::MatchReplay>(),
        route(M::GET, "/v1/rulesets", Anyone, rulesets::list, "The current version of each game")
            .work(Work::Joining).gives::<wire::RulesetList>(),
        route(M::GET, "/v1/rulesets/{hash}", Anyone, rulesets::catalogue, "A ruleset's cards and arena")
            .work(Work::Cached).query(&["language"]).gives::<wire::Catalogue>(),

        route(M::POST, "/v1/admin/players", Admin, players::make, "Make a player")
            .work(Work::Joining).takes::<wire::NewPlayer>().gives::<wire::Session>(),
        route(M::GET, "/v1/admin/players", Staff, players::search, "Find players by id, account or name")
            .query(&["search", "limit", "cursor"]).gives::<wire::PlayerPage>(),
        route(M::GET, "/v1/admin/players/{id}", Staff, players::info, "Look up a player")
            .gives::<wire::PlayerInfo>(),
        route(M::DELETE, "/v1/admin/players/{id}", Admin, players::erase, "Erase a player")
            .work(Work::Play).gives::<wire::Done>(),
        route(M::POST, "/v1/admin/players/{id}/sessions", Admin, players::new_session, "Open a session for a player")
            .work(Work::Joining).gives::<wire::Session>(),
        route(M::DELETE, "/v1/admin/players/{id}/sessions", Admin, players::revoke, "Revoke a player's sessions")
            .work(Work::Play).gives::<wire::Done>(),
        route(M::PUT, "/v1/admin/players/{id}/ban", Admin, players::ban, "Ban a player")
            .work(Work::Play).takes::<wire::Ban>().gives::<wire::PlayerInfo>(),
        route(M::DELETE, "/v1/admin/players/{id}/ban", Admin, players::lift_ban, "Lift a ban")
            .gives::<wire::PlayerInfo>(),
        route(M::GET, "/v1/admin/queues", Staff, queues::list, "How many wait in each queue")
            .gives::<wire::QueueList>(),
        route(M::POST, "/v1/admin/matches", Admin, admin::make_match, "Make a match")
            .work(Work::Joining).headers(&["Idempotency-Key"]).takes::<wire::NewMatch>().gives::<wire::MatchInfo>(),
        route(M::GET, "/v1/admin/matches", Staff, admin::find_matches, "Find matches, newest first")
            .query(&["player", "ruleset", "outcome", "started_after", "started_before", "limit", "cursor"])
            .gives::<wire::MatchPage>(),
        route(M::GET, "/v1/admin/matches/{id}", Staff, admin::match_info, "Look up a match")
            .gives::<wire::MatchInfo>(),
        route(M::POST, "/v1/admin/matches/{id}/abort", Admin, admin::abort, "End a match, unrated")
            .work(Work::Play).gives::<wire::MatchInfo>(),
        route(M::GET, "/v1/admin/matches/{id}/story", Staff, audit::story, "A match's commands and steps, in words")
            .gives::<wire::MatchStory>(),
        route(M::GET, "/v1/admin/matches/{id}/replay", Staff, audit::replay, "A match as one seat saw it, or all of it")
            .query(&["seat"]).gives::<wire::MatchReplay>(),
        route(M::GET, "/v1/admin/matches/{id}/dump", Staff, audit::dump, "The whole state at a revision or a tick")
            .query(&["revision", "tick"]).gives::<wire::StateDump>(),
        route(M::GET, "/v1/admin/matches/{id}/verdict", Staff, audit::verdict, "Whether a match's log verifies")
            .gives::<wire::Verdict>(),
        route(M::GET, "/v1/admin/matches/{id}/export", Staff, audit::export, "A match's replay file")
            .gives_raw("application/octet-stream"),
        route(M::POST, "/v1/admin/rulesets", Admin, rulesets::publish, "Publish a compiled ruleset")
            .takes::<wire::PublishRuleset>().gives::<wire::RulesetInfo>(),
        route(M::GET, "/v1/admin/role", Staff, sessions::role, "Whether the token is the admin's or support's")
            .work(Work::Cached).gives::<wire::Role>(),
        route(M::GET, "/v1/admin/nodes", Admin, nodes::list, "The nodes, and how many matches each runs")
            .gives::<wire::NodeList>(),

        route(M::GET, "/healthz", Anyone, health::alive, "The process is serving").gives_raw(TEXT),
        route(M::GET, "/readyz", Anyone, health::ready, "The node can take players").gives_raw(TEXT),
        route(M::GET, "/metrics", Anyone, health::metrics, "For Prometheus").gives_raw("application/openmetrics-text"),
        route(M::GET, "/console", Anyone, console::page, "Play, Replay and Overview, in a browser").gives_raw("text/html"),
        route(M::GET, "/openapi.json", Anyone, openapi::serve, "This document"),
    ]
}

pub(crate) fn mount(app: &mut web::ServiceConfig) {
    let mut routes = table();
    while let Some(path) = routes.first().map(|route| route.path) {
        let here: Vec<Route> = routes.extract_if(.., |route| route.path == path).collect();
        let methods =
            here.iter().map(|route| route.method.as_str()).collect::<Vec<_>>().join(" or ");
        let wrong_method = Problem::new(
            StatusCode::METHOD_NOT_ALLOWED,
            "bad_request",
            format!("{path} takes {methods}."),
        );
        let resource = web::resource(path).default_service(web::to(move || {
            std::future::ready(Err::<HttpResponse, _>(wrong_method.clone()))
        }));
        app.service(
            here.into_iter().fold(resource, |resource, route| resource.route(route.into_service())),
        );
    }
    // The console's own files are no part of the interface, so the table does not list them.
    app.route("/console/{path:.*}", web::get().to(console::file));
    app.default_service(web::to(no_such_route));
}

async fn no_such_route(request: HttpRequest) -> Result<HttpResponse, Problem> {
    Err(Problem::not_found(format!("There is no route {}.", request.path())))
}
