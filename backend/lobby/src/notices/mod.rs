//! The webhooks from which a studio sends its own push notices.
