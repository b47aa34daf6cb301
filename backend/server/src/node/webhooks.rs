//! The tasks that a node runs for the types of webhook that its settings list.

use std::sync::Arc;

use carom_lobby::{Lobby, Webhook, WebhookSettings};
use carom_store::{NoticeType, WorkClass};
use tokio::task::JoinSet;

pub(super) struct WebhookTasks {
    /// `None` if the settings name no URL.
    webhook: Option<Arc<Webhook>>,
    lists_match_ended: bool,
    notice_types: Vec<NoticeType>,
}

impl WebhookTasks {
    pub fn new(settings: WebhookSettings) -> reqwest::Result<Self> {
        Ok(Self {
            webhook: Webhook::new(settings)?.map(Arc::new),
            lists_match_ended: settings.lists_match_ended(),
            notice_types: settings.notice_types(),
        })
    }

    /// Whether the node sends `match.ended`.
    pub fn sends_reports(&self) -> bool {
        self.webhook.is_some() && self.lists_match_ended
    }

    pub fn spawn(self, lobby: &Arc<Lobby>, tasks: &mut JoinSet<()>) {
        let class = WorkClass::Other;
        // Notices may be left from a time when the settings listed them.
        tasks.spawn(class.scope(lobby.clone().give_up_old_notices()));
        let Some(webhook) = self.webhook else { return };
        if self.lists_match_ended {
            tasks.spawn(class.scope(lobby.clone().send_match_reports(webhook.clone())));
        }
        if !self.notice_types.is_empty() {
            tasks.spawn(class.scope(lobby.clone().send_notices(webhook)));
        }
        if self.notice_types.contains(&NoticeType::DeadlineNear) {
            tasks.spawn(class.scope(lobby.clone().warn_of_deadlines()));
        }
    }
}
