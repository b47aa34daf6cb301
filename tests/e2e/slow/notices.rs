//! The webhooks that a setting lists.
