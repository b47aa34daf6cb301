//! Relays. The node that a client reached opens a second socket, the **upstream**, to the match's
//! owner. That link loses nothing, but the node at either end can crash, freeze or stop.

use carom_hosting::{Owner, Relay, limits::RELAY_CONNECT_TIMEOUT_MS, stopping_bye};
use carom_protocol::{ClientFrame, Hello, ServerFrame};
use uuid::Uuid;

use crate::{
    network::{Role, Socket},
    world::{Happening, World},
};

/// One way, between two nodes.
pub const RELAY_DELAY_MS: i64 = 1;

impl World {
    pub fn open_relay(&mut self, node: usize, socket: usize, owner: &Owner, hello: Hello) {
        // A node that has taken over the owner's address refuses a relay that names another.
        let at_address = &self.nodes[owner.url.parse::<usize>().unwrap()];
        let answers_in_ms = at_address.frozen_until - self.now;
        if at_address.is_down
            || at_address.id != owner.node_id
            || answers_in_ms >= RELAY_CONNECT_TIMEOUT_MS
        {
            self.count("failed relays");
            let after_ms = answers_in_ms.clamp(RELAY_DELAY_MS, RELAY_CONNECT_TIMEOUT_MS);
            self.sockets[socket].role = Role::Over;
            return self.after(after_ms, Happening::RelayFailsToOpen(socket));
        }
        self.count("relays");
        let reached = self.draw_stale_owner(node, owner.node_id).unwrap_or(owner.node_id);
        let upstream = self.sockets.len();
        self.sockets.push(Socket::upstream_of(&self.sockets[socket], socket, reached));
        let relay = Relay::new(self.nodes[node].clock(self.now));
        self.sockets[socket].role = Role::Relaying { upstream, relay };
        self.pass_up(upstream, Some(hello.into()));
        self.wake_relay(node, socket);
    }

    /// Now and then, a third node, which stands for one that has just given the match up.
    fn draw_stale_owner(&mut self, node: usize, owner: Uuid) -> Option<Uuid> {
        let ends = [self.nodes[node].id, owner];
        let third = self
            .nodes
            .iter()
            .filter(|it| !it.is_down)
            .map(|it| it.id)
            .find(|id| !ends.contains(id))?;
        self.dice.percent(self.trouble.weather.stale_relay).then(|| {
            self.count("stale relays");
            third
        })
    }

    /// `None` is the close of the client's socket.
    pub fn pass_up(&mut self, upstream: usize, frame: Option<ClientFrame>) {
        match frame {
            None => self.close(upstream),
            Some(_) if self.sockets[upstream].dead => {}
            Some(_) => self.after(RELAY_DELAY_MS, Happening::ToNode(upstream, frame)),
        }
    }

    /// A frame from the owner reaches the relay of `socket`. `None` is the upstream's close.
    pub fn pass_down(&mut self, node: usize, socket: usize, frame: Option<Box<ServerFrame>>) {
        let Role::Relaying { relay, .. } = &mut self.sockets[socket].role else { return };
        relay.handle_owner_frame(self.nodes[node].clock(self.now));
        match frame {
            Some(frame) => self.send_down(socket, *frame),
            None => {
                self.sockets[socket].role = Role::Over;
                self.close(socket);
            }
        }
    }

    pub fn wake_relay(&mut self, node: usize, socket: usize) {
        let Role::Relaying { upstream, relay } = self.sockets[socket].role else { return };
        let now = self.nodes[node].clock(self.now);
        match relay.handle_wake(now) {
            Ok(()) => self.after(relay.wake_at() - now, Happening::WakeRelay(socket)),
            Err(bye) => {
                self.count("silent relays");
                self.close(upstream);
                self.hang_up(socket, bye);
            }
        }
    }

    pub fn stop_relays_of(&mut self, node_id: Uuid) {
        for socket in 0..self.sockets.len() {
            let this = &self.sockets[socket];
            if this.node_id == node_id
                && let Role::Relaying { upstream, .. } = this.role
            {
                self.close(upstream);
                self.hang_up(socket, stopping_bye());
            }
        }
    }
}
