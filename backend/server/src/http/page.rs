//! `?limit=&cursor=`, for every route that lists.

use std::str::FromStr;

use actix_web::HttpRequest;

use super::query;
use crate::{
    limits::{DEFAULT_PAGE_ROWS, MAX_PAGE_ROWS},
    problem::Problem,
};

/// Which rows a caller asks for: those after a cursor of type `C`.
pub(crate) struct Page<C> {
    pub limit: u32,
    pub cursor: Option<C>,
}

impl<C: FromStr + ToString> Page<C> {
    pub fn of(request: &HttpRequest) -> Result<Self, Problem> {
        let limit = query(request, "limit")?.unwrap_or(DEFAULT_PAGE_ROWS);
        if !(1..=MAX_PAGE_ROWS).contains(&limit) {
            let detail = format!("limit is {limit}, and must be from 1 to {MAX_PAGE_ROWS}.");
            return Err(Problem::bad_request(detail));
        }
        let cursor = query::<String>(request, "cursor")?.map(|text| text.parse()).transpose();
        let strange = |_| Problem::bad_request("The cursor is not a next_cursor of this route.");
        Ok(Self { limit, cursor: cursor.map_err(strange)? })
    }

    /// One more than the page holds, to learn whether another follows.
    pub fn rows_to_fetch(&self) -> u32 {
        self.limit + 1
    }

    /// Cuts what was fetched to the page, and gives the next cursor, which is empty at the end.
    pub fn cut<R>(&self, rows: &mut Vec<R>, cursor_of: impl FnOnce(&R) -> C) -> String {
        let has_more = rows.len() > self.limit as usize;
        rows.truncate(self.limit as usize);
        match rows.last() {
            Some(last) if has_more => cursor_of(last).to_string(),
            _ => String::new(),
        }
    }
}
