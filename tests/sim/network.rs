//! Sockets, and what the weather does to their frames.

use carom_hosting::Relay;
use carom_protocol::{Bye, ClientFrame, Hello, ServerFrame, client_frame::Kind};
use carom_sdk::sans_io::Input;
use uuid::Uuid;

use crate::{
    relays::RELAY_DELAY_MS,
    world::{Happening, World},
};

pub struct Socket {
    pub client: usize,
    /// Which of the client's lives opened it, and as which attempt.
    pub life: usize,
    pub attempt: u32,
    /// The node at its far end.
    pub node_id: Uuid,
    /// If this is a relay's upstream, the client's own socket.
    pub relayed_for: Option<usize>,
    pub role: Role,
    /// The socket carries nothing more.
    pub dead: bool,
    /// When the last frame that kept its place arrives, upwards and downwards.
    last_arrival: [i64; 2],
}

/// What the node is doing with a socket.
pub enum Role {
    /// The node waits for the Hello.
    New,
    /// The node is finding the match, and reads nothing meanwhile.
    Locating {
        hello: Box<Hello>,
        unread: Vec<Option<ClientFrame>>,
    },
    Joined,
    Relaying {
        upstream: usize,
        relay: Relay,
    },
    Over,
}

impl Socket {
    pub fn upstream_of(front: &Self, front_index: usize, node_id: Uuid) -> Self {
        Self { node_id, relayed_for: Some(front_index), role: Role::New, dead: false, ..*front }
    }
}

impl World {
    pub fn connect(&mut self, client: usize, attempt: u32) -> usize {
        let (life, node) = (self.clients[client].life, self.dice.index(self.nodes.len()));
        self.sockets.push(Socket {
            client,
            life,
            attempt,
            node_id: self.nodes[node].id,
            relayed_for: None,
            role: Role::New,
            dead: false,
            last_arrival: [0; 2],
        });
        let socket = self.sockets.len() - 1;
        let is_refused = self.nodes[node].is_down;
        self.sockets[socket].dead = is_refused;
        let answer = if is_refused { Input::Closed { attempt } } else { Input::Opened { attempt } };
        self.after(4 * self.clients[client].one_way_ms, Happening::ToClient(socket, answer));
        socket
    }

    pub fn send_up(&mut self, socket: usize, mut frame: ClientFrame) {
        if let Some(Kind::Command(command)) = &mut frame.kind
            && self.dice.percent(self.trouble.weather.tamper)
        {
            self.count("tampered frames");
            match self.dice.index(2) {
                0 => command.client_timestamp += self.dice.between(-2_000, 2_000),
                _ => command.sequence_id += 1_000,
            }
        }
        self.carry(socket, 0, || Happening::ToNode(socket, Some(frame.clone())));
    }

    pub fn send_down(&mut self, socket: usize, frame: ServerFrame) {
        match self.sockets[socket] {
            Socket { dead: true, .. } => {}
            Socket { relayed_for: Some(front), .. } => {
                self.after(RELAY_DELAY_MS, Happening::ToRelay(front, Some(Box::new(frame))));
            }
            Socket { attempt, .. } => self.carry(socket, 1, || {
                Happening::ToClient(
                    socket,
                    Input::Frame { attempt, frame: Box::new(frame.clone()) },
                )
            }),
        }
    }

    /// The node says why, and closes the socket.
    pub fn hang_up(&mut self, socket: usize, bye: Bye) {
        self.sockets[socket].role = Role::Over;
        self.send_down(socket, bye.into());
        self.close(socket);
    }

    /// Closes a socket. Each end learns of it after the frames that are on their way.
    pub fn close(&mut self, socket: usize) {
        if std::mem::replace(&mut self.sockets[socket].dead, true) {
            return;
        }
        let Socket { client, attempt, relayed_for, last_arrival, .. } = self.sockets[socket];
        if let Some(front) = relayed_for {
            self.after(RELAY_DELAY_MS, Happening::ToNode(socket, None));
            return self.after(RELAY_DELAY_MS, Happening::ToRelay(front, None));
        }
        let [up, down] =
            last_arrival.map(|at| (at - self.now).max(self.clients[client].one_way_ms));
        self.after(up, Happening::ToNode(socket, None));
        self.after(down, Happening::ToClient(socket, Input::Closed { attempt }));
    }

    /// A node's process has ended, so its kernel closes all its connections.
    pub fn close_sockets_of(&mut self, node_id: Uuid) {
        for socket in 0..self.sockets.len() {
            let Socket { node_id: far_end, relayed_for, .. } = self.sockets[socket];
            if far_end == node_id
                || relayed_for.is_some_and(|front| self.sockets[front].node_id == node_id)
            {
                self.close(socket);
            }
        }
    }

    pub fn cut(&mut self, client: usize, silently: bool) {
        match self.clients[client].socket {
            Some(socket) if silently => self.sockets[socket].dead = true,
            Some(socket) => self.close(socket),
            None => {}
        }
    }

    fn carry(&mut self, socket: usize, direction: usize, arrival: impl Fn() -> Happening) {
        let weather = self.trouble.weather;
        if self.sockets[socket].dead {
            return;
        }
        if self.dice.percent(weather.lose) {
            return self.count("lost frames");
        }
        let one_way_ms =
            self.clients[self.sockets[socket].client].one_way_ms + self.dice.between(0, 8);
        if self.dice.percent(weather.repeat) {
            self.count("repeated frames");
            let later_ms = self.dice.between(0, 1_500);
            self.after(one_way_ms + later_ms, arrival());
        }
        let in_order = &mut self.sockets[socket].last_arrival[direction];
        *in_order = (*in_order).max(self.now + one_way_ms);
        let mut delay_ms = *in_order - self.now;
        if self.dice.percent(weather.reorder) {
            self.count("reordered frames");
            delay_ms += self.dice.between(1, 600);
        }
        self.after(delay_ms, arrival());
    }
}
