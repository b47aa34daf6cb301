//! Running the Unity package's scripts, and the web client's player.

use std::{
    io::{BufRead, BufReader, Lines, Write},
    process::{Child, ChildStdout, Command, Stdio},
    sync::OnceLock,
};

const SCRIPTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/client-sdk/unity/Tests~");

/// `play` or `check`, with all that they need built first: two builds at once would collide.
pub fn script(name: &str, arguments: &[&str]) -> Command {
    static BUILT: OnceLock<bool> = OnceLock::new();
    let command = |name: &str, arguments: &[&str]| {
        let mut command = Command::new(format!("{SCRIPTS}/{name}"));
        command.args(arguments).env("no_proxy", "127.0.0.1,localhost");
        command
    };
    let build = |name, arguments| {
        command(name, arguments).stdout(Stdio::null()).status().is_ok_and(|exit| exit.success())
    };
    let built = BUILT
        .get_or_init(|| build("check", &["--help"]) && build("play", &["--mono-aot", "--help"]));
    assert!(built, "the C# did not build; its errors are above");
    command(name, arguments)
}

/// The web client under Node. The top of `player.js` says what it does.
pub fn web_player(arguments: &[&str]) -> Command {
    let mut command = Command::new("node");
    command.arg("--experimental-websocket");
    command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/console/player.js")).args(arguments);
    command
}

/// The value of `key=value` in a line that `play` printed.
pub fn field<'a>(line: &'a str, key: &str) -> &'a str {
    let value = line.split(' ').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='));
    value.unwrap_or_else(|| panic!("no {key} in: {line}"))
}

/// A process whose output is read line by line. Dropping it is `kill -9`.
pub struct Running {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    /// Starts a player, and waits until it has joined its match and holds.
    pub fn until_holding(mut command: Command) -> Self {
        let mut player = Self::start(&mut command);
        assert!(player.line().starts_with("holding"));
        player
    }

    pub fn line(&mut self) -> String {
        self.next_line().expect("it ended without a word")
    }

    /// Lets `play --hold` go on.
    pub fn release(&mut self) {
        writeln!(self.child.stdin.as_ref().unwrap()).unwrap();
    }

    /// The rest of its lines. It must succeed.
    pub fn finish(mut self) -> Vec<String> {
        let lines = std::iter::from_fn(|| self.next_line()).collect();
        assert!(self.child.wait().unwrap().success());
        lines
    }

    fn next_line(&mut self) -> Option<String> {
        self.lines.next().map(Result::unwrap).inspect(|line| println!("{line}"))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
